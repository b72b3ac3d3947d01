<routes>
    <vType id="car" speedFactor="normc(1,0.1,0.5,1.5)"/>
    <flow id="A0-E4" type="car" from="A0B0" to="D4E4" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="E4-A0" type="car" from="E4D4" to="B0A0" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="A4-E0" type="car" from="A4B4" to="D0E0" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="E0-A4" type="car" from="E0D0" to="B4A4" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="A2-E2" type="car" from="A2B2" to="D2E2" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="E2-A2" type="car" from="E2D2" to="B2A2" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="C0-C4" type="car" from="C0C1" to="C3C4" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="C4-C0" type="car" from="C4C3" to="C1C0" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="A1-E3" type="car" from="A1B1" to="D3E3" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="E3-A1" type="car" from="E3D3" to="B1A1" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="B4-D0" type="car" from="B4B3" to="D1D0" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
    <flow id="D0-B4" type="car" from="D0D1" to="B3B4" begin="0" end="86400" period="exp(0.03)" departSpeed="max"/>
</routes>
