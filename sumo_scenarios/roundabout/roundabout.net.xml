<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="-600.00,-600.00,600.00,600.00" origBoundary="-600.00,-600.00,600.00,600.00" projParameter="!"/>

    <edge id=":ring-east_0" function="internal">
        <lane id=":ring-east_0_0" index="0" speed="6.55" length="7.79" shape="35.90,1.60 33.84,1.88 32.23,2.73 31.09,4.13 30.41,6.10"/>
    </edge>
    <edge id=":ring-east_1" function="internal">
        <lane id=":ring-east_1_0" index="0" speed="6.55" length="7.79" shape="30.41,-6.10 31.09,-4.13 32.23,-2.73 33.84,-1.88 35.90,-1.60"/>
    </edge>
    <edge id=":ring-east_2" function="internal">
        <lane id=":ring-east_2_0" index="0" speed="8.30" length="12.31" shape="30.41,-6.10 30.96,-2.82 31.15,-0.00 30.96,2.82 30.41,6.10"/>
    </edge>
    <edge id=":ring-north_0" function="internal">
        <lane id=":ring-north_0_0" index="0" speed="6.55" length="7.79" shape="-1.60,35.90 -1.88,33.84 -2.73,32.23 -4.13,31.09 -6.10,30.41"/>
    </edge>
    <edge id=":ring-north_1" function="internal">
        <lane id=":ring-north_1_0" index="0" speed="6.55" length="7.79" shape="6.10,30.41 4.13,31.09 2.73,32.23 1.88,33.84 1.60,35.90"/>
    </edge>
    <edge id=":ring-north_2" function="internal">
        <lane id=":ring-north_2_0" index="0" speed="8.30" length="12.31" shape="6.10,30.41 2.82,30.96 0.00,31.15 -2.82,30.96 -6.10,30.41"/>
    </edge>
    <edge id=":ring-south_0" function="internal">
        <lane id=":ring-south_0_0" index="0" speed="6.55" length="7.79" shape="1.60,-35.90 1.88,-33.84 2.73,-32.23 4.13,-31.09 6.10,-30.41"/>
    </edge>
    <edge id=":ring-south_1" function="internal">
        <lane id=":ring-south_1_0" index="0" speed="6.55" length="7.79" shape="-6.10,-30.41 -4.13,-31.09 -2.73,-32.23 -1.88,-33.84 -1.60,-35.90"/>
    </edge>
    <edge id=":ring-south_2" function="internal">
        <lane id=":ring-south_2_0" index="0" speed="8.30" length="12.31" shape="-6.10,-30.41 -2.82,-30.96 -0.00,-31.15 2.82,-30.96 6.10,-30.41"/>
    </edge>
    <edge id=":ring-west_0" function="internal">
        <lane id=":ring-west_0_0" index="0" speed="6.55" length="7.79" shape="-30.41,6.10 -31.09,4.13 -32.23,2.73 -33.84,1.88 -35.90,1.60"/>
    </edge>
    <edge id=":ring-west_1" function="internal">
        <lane id=":ring-west_1_0" index="0" speed="8.30" length="12.31" shape="-30.41,6.10 -30.96,2.82 -31.15,0.00 -30.96,-2.82 -30.41,-6.10"/>
    </edge>
    <edge id=":ring-west_2" function="internal">
        <lane id=":ring-west_2_0" index="0" speed="6.55" length="7.79" shape="-35.90,-1.60 -33.84,-1.88 -32.23,-2.73 -31.09,-4.13 -30.41,-6.10"/>
    </edge>

    <edge id="from-east" from="east" to="ring-east" priority="-1">
        <lane id="from-east_0" index="0" speed="13.90" length="564.10" shape="600.00,1.60 35.90,1.60"/>
    </edge>
    <edge id="from-north" from="north" to="ring-north" priority="-1">
        <lane id="from-north_0" index="0" speed="13.90" length="564.10" shape="-1.60,600.00 -1.60,35.90"/>
    </edge>
    <edge id="from-south" from="south" to="ring-south" priority="-1">
        <lane id="from-south_0" index="0" speed="13.90" length="564.10" shape="1.60,-600.00 1.60,-35.90"/>
    </edge>
    <edge id="from-west" from="west" to="ring-west" priority="-1">
        <lane id="from-west_0" index="0" speed="13.90" length="564.10" shape="-600.00,-1.60 -35.90,-1.60"/>
    </edge>
    <edge id="ring-east" from="ring-east" to="ring-north" priority="-1" shape="30.00,0.00 27.70,11.50 21.20,21.20 11.50,27.70 0.00,30.00">
        <lane id="ring-east_0" index="0" speed="8.30" length="36.91" shape="30.41,6.10 29.21,12.13 22.35,22.35 12.13,29.21 6.10,30.41"/>
    </edge>
    <edge id="ring-north" from="ring-north" to="ring-west" priority="-1" shape="0.00,30.00 -11.50,27.70 -21.20,21.20 -27.70,11.50 -30.00,0.00">
        <lane id="ring-north_0" index="0" speed="8.30" length="36.91" shape="-6.10,30.41 -12.13,29.21 -22.35,22.35 -29.21,12.13 -30.41,6.10"/>
    </edge>
    <edge id="ring-south" from="ring-south" to="ring-east" priority="-1" shape="0.00,-30.00 11.50,-27.70 21.20,-21.20 27.70,-11.50 30.00,0.00">
        <lane id="ring-south_0" index="0" speed="8.30" length="36.91" shape="6.10,-30.41 12.13,-29.21 22.35,-22.35 29.21,-12.13 30.41,-6.10"/>
    </edge>
    <edge id="ring-west" from="ring-west" to="ring-south" priority="-1" shape="-30.00,0.00 -27.70,-11.50 -21.20,-21.20 -11.50,-27.70 0.00,-30.00">
        <lane id="ring-west_0" index="0" speed="8.30" length="36.91" shape="-30.41,-6.10 -29.21,-12.13 -22.35,-22.35 -12.13,-29.21 -6.10,-30.41"/>
    </edge>
    <edge id="to-east" from="ring-east" to="east" priority="-1">
        <lane id="to-east_0" index="0" speed="13.90" length="564.10" shape="35.90,-1.60 600.00,-1.60"/>
    </edge>
    <edge id="to-north" from="ring-north" to="north" priority="-1">
        <lane id="to-north_0" index="0" speed="13.90" length="564.10" shape="1.60,35.90 1.60,600.00"/>
    </edge>
    <edge id="to-south" from="ring-south" to="south" priority="-1">
        <lane id="to-south_0" index="0" speed="13.90" length="564.10" shape="-1.60,-35.90 -1.60,-600.00"/>
    </edge>
    <edge id="to-west" from="ring-west" to="west" priority="-1">
        <lane id="to-west_0" index="0" speed="13.90" length="564.10" shape="-35.90,1.60 -600.00,1.60"/>
    </edge>

    <junction id="east" type="dead_end" x="600.00" y="0.00" incLanes="to-east_0" intLanes="" shape="600.00,0.00 600.00,-3.20 600.00,0.00"/>
    <junction id="north" type="dead_end" x="0.00" y="600.00" incLanes="to-north_0" intLanes="" shape="0.00,600.00 3.20,600.00 0.00,600.00"/>
    <junction id="ring-east" type="priority" x="30.00" y="0.00" incLanes="from-east_0 ring-south_0" intLanes=":ring-east_0_0 :ring-east_1_0 :ring-east_2_0" shape="35.90,3.20 35.90,-3.20 34.01,-3.56 33.28,-4.00 32.70,-4.63 32.27,-5.43 31.98,-6.42 28.84,-5.79 29.32,-3.35 29.60,-1.53 29.69,0.00 29.60,1.53 29.32,3.35 28.84,5.79 31.98,6.42 32.70,4.63 33.28,4.00 34.01,3.56 34.88,3.29">
        <request index="0" response="100" foes="100" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="001" cont="0"/>
    </junction>
    <junction id="ring-north" type="priority" x="0.00" y="30.00" incLanes="from-north_0 ring-east_0" intLanes=":ring-north_0_0 :ring-north_1_0 :ring-north_2_0" shape="-3.20,35.90 3.20,35.90 3.56,34.01 4.00,33.28 4.63,32.70 5.43,32.27 6.42,31.98 5.79,28.84 3.35,29.32 1.53,29.60 -0.00,29.69 -1.53,29.60 -3.35,29.32 -5.79,28.84 -6.42,31.98 -4.63,32.70 -4.00,33.28 -3.56,34.01 -3.29,34.88">
        <request index="0" response="100" foes="100" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="001" cont="0"/>
    </junction>
    <junction id="ring-south" type="priority" x="0.00" y="-30.00" incLanes="from-south_0 ring-west_0" intLanes=":ring-south_0_0 :ring-south_1_0 :ring-south_2_0" shape="5.79,-28.84 6.42,-31.98 4.63,-32.70 4.00,-33.28 3.56,-34.01 3.29,-34.88 3.20,-35.90 -3.20,-35.90 -3.56,-34.01 -4.00,-33.28 -4.63,-32.70 -5.43,-32.27 -6.42,-31.98 -5.79,-28.84 -3.35,-29.32 -1.53,-29.60 0.00,-29.69 1.53,-29.60 3.35,-29.32">
        <request index="0" response="100" foes="100" cont="0"/>
        <request index="1" response="000" foes="000" cont="0"/>
        <request index="2" response="000" foes="001" cont="0"/>
    </junction>
    <junction id="ring-west" type="priority" x="-30.00" y="0.00" incLanes="ring-north_0 from-west_0" intLanes=":ring-west_0_0 :ring-west_1_0 :ring-west_2_0" shape="-31.98,6.42 -28.84,5.79 -29.32,3.35 -29.60,1.53 -29.69,-0.00 -29.60,-1.53 -29.32,-3.35 -28.84,-5.79 -31.98,-6.42 -32.70,-4.63 -33.28,-4.00 -34.01,-3.56 -34.88,-3.29 -35.90,-3.20 -35.90,3.20 -34.01,3.56 -33.28,4.00 -32.70,4.63 -32.27,5.43">
        <request index="0" response="000" foes="000" cont="0"/>
        <request index="1" response="000" foes="100" cont="0"/>
        <request index="2" response="010" foes="010" cont="0"/>
    </junction>
    <junction id="south" type="dead_end" x="0.00" y="-600.00" incLanes="to-south_0" intLanes="" shape="0.00,-600.00 -3.20,-600.00 0.00,-600.00"/>
    <junction id="west" type="dead_end" x="-600.00" y="0.00" incLanes="to-west_0" intLanes="" shape="-600.00,0.00 -600.00,3.20 -600.00,0.00"/>

    <connection from="from-east" to="ring-east" fromLane="0" toLane="0" via=":ring-east_0_0" dir="r" state="m" visibility="9.00"/>
    <connection from="from-north" to="ring-north" fromLane="0" toLane="0" via=":ring-north_0_0" dir="r" state="m" visibility="9.00"/>
    <connection from="from-south" to="ring-south" fromLane="0" toLane="0" via=":ring-south_0_0" dir="r" state="m" visibility="9.00"/>
    <connection from="from-west" to="ring-west" fromLane="0" toLane="0" via=":ring-west_2_0" dir="r" state="m" visibility="9.00"/>
    <connection from="ring-east" to="to-north" fromLane="0" toLane="0" via=":ring-north_1_0" dir="r" state="M"/>
    <connection from="ring-east" to="ring-north" fromLane="0" toLane="0" via=":ring-north_2_0" dir="s" state="M"/>
    <connection from="ring-north" to="to-west" fromLane="0" toLane="0" via=":ring-west_0_0" dir="r" state="M"/>
    <connection from="ring-north" to="ring-west" fromLane="0" toLane="0" via=":ring-west_1_0" dir="s" state="M"/>
    <connection from="ring-south" to="to-east" fromLane="0" toLane="0" via=":ring-east_1_0" dir="r" state="M"/>
    <connection from="ring-south" to="ring-east" fromLane="0" toLane="0" via=":ring-east_2_0" dir="s" state="M"/>
    <connection from="ring-west" to="to-south" fromLane="0" toLane="0" via=":ring-south_1_0" dir="r" state="M"/>
    <connection from="ring-west" to="ring-south" fromLane="0" toLane="0" via=":ring-south_2_0" dir="s" state="M"/>

    <connection from=":ring-east_0" to="ring-east" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-east_1" to="to-east" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-east_2" to="ring-east" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":ring-north_0" to="ring-north" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-north_1" to="to-north" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-north_2" to="ring-north" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":ring-south_0" to="ring-south" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-south_1" to="to-south" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-south_2" to="ring-south" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":ring-west_0" to="to-west" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":ring-west_1" to="ring-west" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":ring-west_2" to="ring-west" fromLane="0" toLane="0" dir="r" state="M"/>

    <roundabout nodes="ring-east ring-north ring-south ring-west" edges="ring-east ring-north ring-south ring-west"/>

</net>
