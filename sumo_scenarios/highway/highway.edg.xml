<edges>
    <edge id="eastbound" from="west" to="east" numLanes="3" speed="33.3"/>
    <edge id="westbound" from="east" to="west" numLanes="3" speed="33.3"/>
</edges>
