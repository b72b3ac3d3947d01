<nodes>
    <node id="start" x="-1000" y="500"/>
    <node id="first-bend" x="1000" y="500"/>
    <node id="second-bend" x="-1000" y="-500"/>
    <node id="end" x="1000" y="-500"/>
</nodes>
