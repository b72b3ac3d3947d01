<routes>
    <vType id="car" speedFactor="normc(1,0.1,0.5,1.5)"/>
    <flow id="east-north" type="car" from="from-east" to="to-north" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="east-west" type="car" from="from-east" to="to-west" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="east-south" type="car" from="from-east" to="to-south" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="north-east" type="car" from="from-north" to="to-east" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="north-west" type="car" from="from-north" to="to-west" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="north-south" type="car" from="from-north" to="to-south" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="west-east" type="car" from="from-west" to="to-east" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="west-north" type="car" from="from-west" to="to-north" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="west-south" type="car" from="from-west" to="to-south" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="south-east" type="car" from="from-south" to="to-east" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="south-north" type="car" from="from-south" to="to-north" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
    <flow id="south-west" type="car" from="from-south" to="to-west" begin="0" end="86400" period="exp(0.025)" departSpeed="max"/>
</routes>
