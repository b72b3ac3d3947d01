<nodes>
    <node id="east" x="600" y="0"/>
    <node id="ring-east" x="30" y="0"/>
    <node id="north" x="0" y="600"/>
    <node id="ring-north" x="0" y="30"/>
    <node id="west" x="-600" y="0"/>
    <node id="ring-west" x="-30" y="0"/>
    <node id="south" x="0" y="-600"/>
    <node id="ring-south" x="0" y="-30"/>
</nodes>
