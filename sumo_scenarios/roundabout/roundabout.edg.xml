<edges>
    <edge id="from-east" from="east" to="ring-east" speed="13.9"/>
    <edge id="to-east" from="ring-east" to="east" speed="13.9"/>
    <edge id="ring-east" from="ring-east" to="ring-north" speed="8.3" shape="30,0 27.7,11.5 21.2,21.2 11.5,27.7 0,30"/>
    <edge id="from-north" from="north" to="ring-north" speed="13.9"/>
    <edge id="to-north" from="ring-north" to="north" speed="13.9"/>
    <edge id="ring-north" from="ring-north" to="ring-west" speed="8.3" shape="0,30 -11.5,27.7 -21.2,21.2 -27.7,11.5 -30,0"/>
    <edge id="from-west" from="west" to="ring-west" speed="13.9"/>
    <edge id="to-west" from="ring-west" to="west" speed="13.9"/>
    <edge id="ring-west" from="ring-west" to="ring-south" speed="8.3" shape="-30,0 -27.7,-11.5 -21.2,-21.2 -11.5,-27.7 0,-30"/>
    <edge id="from-south" from="south" to="ring-south" speed="13.9"/>
    <edge id="to-south" from="ring-south" to="south" speed="13.9"/>
    <edge id="ring-south" from="ring-south" to="ring-east" speed="8.3" shape="0,-30 11.5,-27.7 21.2,-21.2 27.7,-11.5 30,0"/>
    <roundabout nodes="ring-east ring-north ring-west ring-south" edges="ring-east ring-north ring-west ring-south"/>
</edges>
