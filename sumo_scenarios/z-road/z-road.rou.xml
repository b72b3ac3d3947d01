<routes>
    <vType id="target" speedFactor="normc(0.9,0.05,0.5,1.3)" color="0,90,255"/>
    <vType id="other" speedFactor="normc(1,0.1,0.5,1.5)"/>
    <route id="z" edges="top diagonal bottom"/>
    <flow id="target" type="target" route="z" begin="0" period="4" number="5" departLane="free" departSpeed="desired"/>
    <flow id="other" type="other" route="z" begin="17" end="86400" period="exp(0.1)" departLane="free" departSpeed="desired"/>
</routes>
