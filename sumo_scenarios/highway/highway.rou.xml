<routes>
    <vType id="car" speedFactor="normc(1,0.1,0.7,1.3)"/>
    <vType id="truck" vClass="truck" maxSpeed="24"/>
    <route id="east" edges="eastbound"/>
    <route id="west" edges="westbound"/>
    <flow id="car-east" type="car" route="east" begin="0" end="86400" period="exp(0.35)" departLane="free" departSpeed="max"/>
    <flow id="car-west" type="car" route="west" begin="0" end="86400" period="exp(0.35)" departLane="free" departSpeed="max"/>
    <flow id="truck-east" type="truck" route="east" begin="0" end="86400" period="exp(0.06)" departSpeed="max"/>
    <flow id="truck-west" type="truck" route="west" begin="0" end="86400" period="exp(0.06)" departSpeed="max"/>
</routes>
