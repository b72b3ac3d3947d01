<edges>
    <edge id="top" from="start" to="first-bend" numLanes="2" speed="16.7" spreadType="center"/>
    <edge id="diagonal" from="first-bend" to="second-bend" numLanes="2" speed="16.7" spreadType="center"/>
    <edge id="bottom" from="second-bend" to="end" numLanes="2" speed="16.7" spreadType="center"/>
</edges>
