<nodes>
    <node id="west" x="0" y="0"/>
    <node id="east" x="1600" y="0"/>
</nodes>
