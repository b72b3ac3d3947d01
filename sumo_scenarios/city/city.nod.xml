<nodes>
    <node id="A0" x="0" y="0" type="priority"/>
    <node id="A1" x="0" y="200" type="traffic_light"/>
    <node id="A2" x="0" y="400" type="traffic_light"/>
    <node id="A3" x="0" y="600" type="traffic_light"/>
    <node id="A4" x="0" y="800" type="priority"/>
    <node id="B0" x="200" y="0" type="traffic_light"/>
    <node id="B1" x="200" y="200" type="traffic_light"/>
    <node id="B2" x="200" y="400" type="traffic_light"/>
    <node id="B3" x="200" y="600" type="traffic_light"/>
    <node id="B4" x="200" y="800" type="traffic_light"/>
    <node id="C0" x="400" y="0" type="traffic_light"/>
    <node id="C1" x="400" y="200" type="traffic_light"/>
    <node id="C2" x="400" y="400" type="traffic_light"/>
    <node id="C3" x="400" y="600" type="traffic_light"/>
    <node id="C4" x="400" y="800" type="traffic_light"/>
    <node id="D0" x="600" y="0" type="traffic_light"/>
    <node id="D1" x="600" y="200" type="traffic_light"/>
    <node id="D2" x="600" y="400" type="traffic_light"/>
    <node id="D3" x="600" y="600" type="traffic_light"/>
    <node id="D4" x="600" y="800" type="traffic_light"/>
    <node id="E0" x="800" y="0" type="priority"/>
    <node id="E1" x="800" y="200" type="traffic_light"/>
    <node id="E2" x="800" y="400" type="traffic_light"/>
    <node id="E3" x="800" y="600" type="traffic_light"/>
    <node id="E4" x="800" y="800" type="priority"/>
</nodes>
