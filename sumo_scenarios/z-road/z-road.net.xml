<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="-1000.00,-500.00,1000.00,500.00" origBoundary="-1000.00,-500.00,1000.00,500.00" projParameter="!"/>

    <edge id=":first-bend_0" function="internal">
        <lane id=":first-bend_0_0" index="0" speed="4.62" length="7.45" shape="986.44,498.40 989.03,498.21 990.01,497.64 989.39,496.70 987.16,495.37"/>
        <lane id=":first-bend_0_1" index="1" speed="7.44" length="22.36" shape="986.44,501.60 994.20,501.03 997.15,499.33 995.28,496.49 988.59,492.51"/>
    </edge>
    <edge id=":second-bend_0" function="internal">
        <lane id=":second-bend_0_0" index="0" speed="5.79" length="12.78" shape="-988.59,-492.51 -990.94,-494.91 -991.21,-497.92 -989.62,-500.51 -986.44,-501.60"/>
        <lane id=":second-bend_0_1" index="1" speed="4.62" length="7.45" shape="-987.16,-495.37 -989.39,-496.70 -990.01,-497.64 -989.03,-498.21 -986.44,-498.40"/>
    </edge>

    <edge id="bottom" from="second-bend" to="end" priority="-1" spreadType="center">
        <lane id="bottom_0" index="0" speed="16.70" length="1986.44" shape="-986.44,-501.60 1000.00,-501.60"/>
        <lane id="bottom_1" index="1" speed="16.70" length="1986.44" shape="-986.44,-498.40 1000.00,-498.40"/>
    </edge>
    <edge id="diagonal" from="first-bend" to="second-bend" priority="-1" spreadType="center">
        <lane id="diagonal_0" index="0" speed="16.70" length="2208.96" shape="987.16,495.37 -988.59,-492.51"/>
        <lane id="diagonal_1" index="1" speed="16.70" length="2208.96" shape="988.59,492.51 -987.16,-495.37"/>
    </edge>
    <edge id="top" from="start" to="first-bend" priority="-1" spreadType="center">
        <lane id="top_0" index="0" speed="16.70" length="1986.44" shape="-1000.00,498.40 986.44,498.40"/>
        <lane id="top_1" index="1" speed="16.70" length="1986.44" shape="-1000.00,501.60 986.44,501.60"/>
    </edge>

    <junction id="end" type="dead_end" x="1000.00" y="-500.00" incLanes="bottom_0 bottom_1" intLanes="" shape="1000.00,-503.20 1000.00,-496.80"/>
    <junction id="first-bend" type="priority" x="1000.00" y="500.00" incLanes="top_0 top_1" intLanes=":first-bend_0_0 :first-bend_0_1" shape="989.31,491.08 986.44,496.80 986.44,503.20 994.05,502.86 998.81,501.85 1000.72,500.17 999.77,497.81 995.96,494.78">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="second-bend" type="priority" x="-1000.00" y="-500.00" incLanes="diagonal_0 diagonal_1" intLanes=":second-bend_0_0 :second-bend_0_1" shape="-989.31,-491.08 -986.44,-496.80 -986.44,-503.20 -994.05,-502.86 -998.81,-501.85 -1000.72,-500.17 -999.77,-497.81 -995.96,-494.78">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="start" type="dead_end" x="-1000.00" y="500.00" incLanes="" intLanes="" shape="-1000.00,503.20 -1000.00,496.80"/>

    <connection from="diagonal" to="bottom" fromLane="0" toLane="0" via=":second-bend_0_0" dir="l" state="M"/>
    <connection from="diagonal" to="bottom" fromLane="1" toLane="1" via=":second-bend_0_1" dir="l" state="M"/>
    <connection from="top" to="diagonal" fromLane="0" toLane="0" via=":first-bend_0_0" dir="r" state="M"/>
    <connection from="top" to="diagonal" fromLane="1" toLane="1" via=":first-bend_0_1" dir="r" state="M"/>

    <connection from=":first-bend_0" to="diagonal" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":first-bend_0" to="diagonal" fromLane="1" toLane="1" dir="r" state="M"/>
    <connection from=":second-bend_0" to="bottom" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":second-bend_0" to="bottom" fromLane="1" toLane="1" dir="l" state="M"/>

</net>
