<routes>
    <flow id="car" begin="0" end="400" period="exp(0.08)" departSpeed="max">
        <route edges="A2B2 B2C2 C2D2 D2E2"/>
    </flow>
</routes>
