<?xml version="1.0" encoding="UTF-8"?>

<net version="1.20" junctionCornerDetail="5" limitTurnSpeed="5.50" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://sumo.dlr.de/xsd/net_file.xsd">

    <location netOffset="0.00,0.00" convBoundary="0.00,0.00,800.00,800.00" origBoundary="0.00,0.00,800.00,800.00" projParameter="!"/>

    <edge id=":A0_0" function="internal">
        <lane id=":A0_0_0" index="0" speed="6.08" length="7.74" shape="-1.60,3.20 -1.30,1.10 -0.40,-0.40 1.10,-1.30 3.20,-1.60"/>
    </edge>
    <edge id=":A0_1" function="internal">
        <lane id=":A0_1_0" index="0" speed="3.90" length="2.58" shape="3.20,1.60 2.50,1.70 2.00,2.00 1.70,2.50 1.60,3.20"/>
    </edge>
    <edge id=":A1_0" function="internal">
        <lane id=":A1_0_0" index="0" speed="13.90" length="14.40" shape="-1.60,207.20 -1.60,192.80"/>
    </edge>
    <edge id=":A1_1" function="internal">
        <lane id=":A1_1_0" index="0" speed="8.00" length="4.07" shape="-1.60,207.20 -1.05,203.35 -0.96,203.20"/>
    </edge>
    <edge id=":A1_6" function="internal">
        <lane id=":A1_6_0" index="0" speed="8.00" length="10.13" shape="-0.96,203.20 0.60,200.60 3.35,198.95 7.20,198.40"/>
    </edge>
    <edge id=":A1_2" function="internal">
        <lane id=":A1_2_0" index="0" speed="6.51" length="9.03" shape="7.20,201.60 4.75,201.95 3.00,203.00 1.95,204.75 1.60,207.20"/>
    </edge>
    <edge id=":A1_3" function="internal">
        <lane id=":A1_3_0" index="0" speed="8.00" length="14.19" shape="7.20,201.60 3.35,201.05 0.60,199.40 -1.05,196.65 -1.60,192.80"/>
    </edge>
    <edge id=":A1_4" function="internal">
        <lane id=":A1_4_0" index="0" speed="6.51" length="9.03" shape="1.60,192.80 1.95,195.25 3.00,197.00 4.75,198.05 7.20,198.40"/>
    </edge>
    <edge id=":A1_5" function="internal">
        <lane id=":A1_5_0" index="0" speed="13.90" length="14.40" shape="1.60,192.80 1.60,207.20"/>
    </edge>
    <edge id=":A2_0" function="internal">
        <lane id=":A2_0_0" index="0" speed="13.90" length="14.40" shape="-1.60,407.20 -1.60,392.80"/>
    </edge>
    <edge id=":A2_1" function="internal">
        <lane id=":A2_1_0" index="0" speed="8.00" length="4.07" shape="-1.60,407.20 -1.05,403.35 -0.96,403.20"/>
    </edge>
    <edge id=":A2_6" function="internal">
        <lane id=":A2_6_0" index="0" speed="8.00" length="10.13" shape="-0.96,403.20 0.60,400.60 3.35,398.95 7.20,398.40"/>
    </edge>
    <edge id=":A2_2" function="internal">
        <lane id=":A2_2_0" index="0" speed="6.51" length="9.03" shape="7.20,401.60 4.75,401.95 3.00,403.00 1.95,404.75 1.60,407.20"/>
    </edge>
    <edge id=":A2_3" function="internal">
        <lane id=":A2_3_0" index="0" speed="8.00" length="14.19" shape="7.20,401.60 3.35,401.05 0.60,399.40 -1.05,396.65 -1.60,392.80"/>
    </edge>
    <edge id=":A2_4" function="internal">
        <lane id=":A2_4_0" index="0" speed="6.51" length="9.03" shape="1.60,392.80 1.95,395.25 3.00,397.00 4.75,398.05 7.20,398.40"/>
    </edge>
    <edge id=":A2_5" function="internal">
        <lane id=":A2_5_0" index="0" speed="13.90" length="14.40" shape="1.60,392.80 1.60,407.20"/>
    </edge>
    <edge id=":A3_0" function="internal">
        <lane id=":A3_0_0" index="0" speed="13.90" length="14.40" shape="-1.60,607.20 -1.60,592.80"/>
    </edge>
    <edge id=":A3_1" function="internal">
        <lane id=":A3_1_0" index="0" speed="8.00" length="4.07" shape="-1.60,607.20 -1.05,603.35 -0.96,603.20"/>
    </edge>
    <edge id=":A3_6" function="internal">
        <lane id=":A3_6_0" index="0" speed="8.00" length="10.13" shape="-0.96,603.20 0.60,600.60 3.35,598.95 7.20,598.40"/>
    </edge>
    <edge id=":A3_2" function="internal">
        <lane id=":A3_2_0" index="0" speed="6.51" length="9.03" shape="7.20,601.60 4.75,601.95 3.00,603.00 1.95,604.75 1.60,607.20"/>
    </edge>
    <edge id=":A3_3" function="internal">
        <lane id=":A3_3_0" index="0" speed="8.00" length="14.19" shape="7.20,601.60 3.35,601.05 0.60,599.40 -1.05,596.65 -1.60,592.80"/>
    </edge>
    <edge id=":A3_4" function="internal">
        <lane id=":A3_4_0" index="0" speed="6.51" length="9.03" shape="1.60,592.80 1.95,595.25 3.00,597.00 4.75,598.05 7.20,598.40"/>
    </edge>
    <edge id=":A3_5" function="internal">
        <lane id=":A3_5_0" index="0" speed="13.90" length="14.40" shape="1.60,592.80 1.60,607.20"/>
    </edge>
    <edge id=":A4_0" function="internal">
        <lane id=":A4_0_0" index="0" speed="6.08" length="7.74" shape="3.20,801.60 1.10,801.30 -0.40,800.40 -1.30,798.90 -1.60,796.80"/>
    </edge>
    <edge id=":A4_1" function="internal">
        <lane id=":A4_1_0" index="0" speed="3.90" length="2.58" shape="1.60,796.80 1.70,797.50 2.00,798.00 2.50,798.30 3.20,798.40"/>
    </edge>
    <edge id=":B0_0" function="internal">
        <lane id=":B0_0_0" index="0" speed="6.51" length="9.03" shape="198.40,7.20 198.05,4.75 197.00,3.00 195.25,1.95 192.80,1.60"/>
    </edge>
    <edge id=":B0_1" function="internal">
        <lane id=":B0_1_0" index="0" speed="8.00" length="14.19" shape="198.40,7.20 198.95,3.35 200.60,0.60 203.35,-1.05 207.20,-1.60"/>
    </edge>
    <edge id=":B0_2" function="internal">
        <lane id=":B0_2_0" index="0" speed="6.51" length="9.03" shape="207.20,1.60 204.75,1.95 203.00,3.00 201.95,4.75 201.60,7.20"/>
    </edge>
    <edge id=":B0_3" function="internal">
        <lane id=":B0_3_0" index="0" speed="13.90" length="14.40" shape="207.20,1.60 192.80,1.60"/>
    </edge>
    <edge id=":B0_4" function="internal">
        <lane id=":B0_4_0" index="0" speed="13.90" length="14.40" shape="192.80,-1.60 207.20,-1.60"/>
    </edge>
    <edge id=":B0_5" function="internal">
        <lane id=":B0_5_0" index="0" speed="8.00" length="4.07" shape="192.80,-1.60 196.65,-1.05 196.80,-0.96"/>
    </edge>
    <edge id=":B0_6" function="internal">
        <lane id=":B0_6_0" index="0" speed="8.00" length="10.13" shape="196.80,-0.96 199.40,0.60 201.05,3.35 201.60,7.20"/>
    </edge>
    <edge id=":B1_0" function="internal">
        <lane id=":B1_0_0" index="0" speed="6.51" length="9.03" shape="198.40,207.20 198.05,204.75 197.00,203.00 195.25,201.95 192.80,201.60"/>
    </edge>
    <edge id=":B1_1" function="internal">
        <lane id=":B1_1_0" index="0" speed="13.90" length="14.40" shape="198.40,207.20 198.40,192.80"/>
    </edge>
    <edge id=":B1_2" function="internal">
        <lane id=":B1_2_0" index="0" speed="8.00" length="4.07" shape="198.40,207.20 198.95,203.35 199.04,203.20"/>
    </edge>
    <edge id=":B1_12" function="internal">
        <lane id=":B1_12_0" index="0" speed="8.00" length="10.13" shape="199.04,203.20 200.60,200.60 203.35,198.95 207.20,198.40"/>
    </edge>
    <edge id=":B1_3" function="internal">
        <lane id=":B1_3_0" index="0" speed="6.51" length="9.03" shape="207.20,201.60 204.75,201.95 203.00,203.00 201.95,204.75 201.60,207.20"/>
    </edge>
    <edge id=":B1_4" function="internal">
        <lane id=":B1_4_0" index="0" speed="13.90" length="14.40" shape="207.20,201.60 192.80,201.60"/>
    </edge>
    <edge id=":B1_5" function="internal">
        <lane id=":B1_5_0" index="0" speed="8.00" length="4.07" shape="207.20,201.60 203.35,201.05 203.20,200.96"/>
    </edge>
    <edge id=":B1_13" function="internal">
        <lane id=":B1_13_0" index="0" speed="8.00" length="10.13" shape="203.20,200.96 200.60,199.40 198.95,196.65 198.40,192.80"/>
    </edge>
    <edge id=":B1_6" function="internal">
        <lane id=":B1_6_0" index="0" speed="6.51" length="9.03" shape="201.60,192.80 201.95,195.25 203.00,197.00 204.75,198.05 207.20,198.40"/>
    </edge>
    <edge id=":B1_7" function="internal">
        <lane id=":B1_7_0" index="0" speed="13.90" length="14.40" shape="201.60,192.80 201.60,207.20"/>
    </edge>
    <edge id=":B1_8" function="internal">
        <lane id=":B1_8_0" index="0" speed="8.00" length="4.07" shape="201.60,192.80 201.05,196.65 200.96,196.80"/>
    </edge>
    <edge id=":B1_14" function="internal">
        <lane id=":B1_14_0" index="0" speed="8.00" length="10.13" shape="200.96,196.80 199.40,199.40 196.65,201.05 192.80,201.60"/>
    </edge>
    <edge id=":B1_9" function="internal">
        <lane id=":B1_9_0" index="0" speed="6.51" length="9.03" shape="192.80,198.40 195.25,198.05 197.00,197.00 198.05,195.25 198.40,192.80"/>
    </edge>
    <edge id=":B1_10" function="internal">
        <lane id=":B1_10_0" index="0" speed="13.90" length="14.40" shape="192.80,198.40 207.20,198.40"/>
    </edge>
    <edge id=":B1_11" function="internal">
        <lane id=":B1_11_0" index="0" speed="8.00" length="4.07" shape="192.80,198.40 196.65,198.95 196.80,199.04"/>
    </edge>
    <edge id=":B1_15" function="internal">
        <lane id=":B1_15_0" index="0" speed="8.00" length="10.13" shape="196.80,199.04 199.40,200.60 201.05,203.35 201.60,207.20"/>
    </edge>
    <edge id=":B2_0" function="internal">
        <lane id=":B2_0_0" index="0" speed="6.51" length="9.03" shape="198.40,407.20 198.05,404.75 197.00,403.00 195.25,401.95 192.80,401.60"/>
    </edge>
    <edge id=":B2_1" function="internal">
        <lane id=":B2_1_0" index="0" speed="13.90" length="14.40" shape="198.40,407.20 198.40,392.80"/>
    </edge>
    <edge id=":B2_2" function="internal">
        <lane id=":B2_2_0" index="0" speed="8.00" length="4.07" shape="198.40,407.20 198.95,403.35 199.04,403.20"/>
    </edge>
    <edge id=":B2_12" function="internal">
        <lane id=":B2_12_0" index="0" speed="8.00" length="10.13" shape="199.04,403.20 200.60,400.60 203.35,398.95 207.20,398.40"/>
    </edge>
    <edge id=":B2_3" function="internal">
        <lane id=":B2_3_0" index="0" speed="6.51" length="9.03" shape="207.20,401.60 204.75,401.95 203.00,403.00 201.95,404.75 201.60,407.20"/>
    </edge>
    <edge id=":B2_4" function="internal">
        <lane id=":B2_4_0" index="0" speed="13.90" length="14.40" shape="207.20,401.60 192.80,401.60"/>
    </edge>
    <edge id=":B2_5" function="internal">
        <lane id=":B2_5_0" index="0" speed="8.00" length="4.07" shape="207.20,401.60 203.35,401.05 203.20,400.96"/>
    </edge>
    <edge id=":B2_13" function="internal">
        <lane id=":B2_13_0" index="0" speed="8.00" length="10.13" shape="203.20,400.96 200.60,399.40 198.95,396.65 198.40,392.80"/>
    </edge>
    <edge id=":B2_6" function="internal">
        <lane id=":B2_6_0" index="0" speed="6.51" length="9.03" shape="201.60,392.80 201.95,395.25 203.00,397.00 204.75,398.05 207.20,398.40"/>
    </edge>
    <edge id=":B2_7" function="internal">
        <lane id=":B2_7_0" index="0" speed="13.90" length="14.40" shape="201.60,392.80 201.60,407.20"/>
    </edge>
    <edge id=":B2_8" function="internal">
        <lane id=":B2_8_0" index="0" speed="8.00" length="4.07" shape="201.60,392.80 201.05,396.65 200.96,396.80"/>
    </edge>
    <edge id=":B2_14" function="internal">
        <lane id=":B2_14_0" index="0" speed="8.00" length="10.13" shape="200.96,396.80 199.40,399.40 196.65,401.05 192.80,401.60"/>
    </edge>
    <edge id=":B2_9" function="internal">
        <lane id=":B2_9_0" index="0" speed="6.51" length="9.03" shape="192.80,398.40 195.25,398.05 197.00,397.00 198.05,395.25 198.40,392.80"/>
    </edge>
    <edge id=":B2_10" function="internal">
        <lane id=":B2_10_0" index="0" speed="13.90" length="14.40" shape="192.80,398.40 207.20,398.40"/>
    </edge>
    <edge id=":B2_11" function="internal">
        <lane id=":B2_11_0" index="0" speed="8.00" length="4.07" shape="192.80,398.40 196.65,398.95 196.80,399.04"/>
    </edge>
    <edge id=":B2_15" function="internal">
        <lane id=":B2_15_0" index="0" speed="8.00" length="10.13" shape="196.80,399.04 199.40,400.60 201.05,403.35 201.60,407.20"/>
    </edge>
    <edge id=":B3_0" function="internal">
        <lane id=":B3_0_0" index="0" speed="6.51" length="9.03" shape="198.40,607.20 198.05,604.75 197.00,603.00 195.25,601.95 192.80,601.60"/>
    </edge>
    <edge id=":B3_1" function="internal">
        <lane id=":B3_1_0" index="0" speed="13.90" length="14.40" shape="198.40,607.20 198.40,592.80"/>
    </edge>
    <edge id=":B3_2" function="internal">
        <lane id=":B3_2_0" index="0" speed="8.00" length="4.07" shape="198.40,607.20 198.95,603.35 199.04,603.20"/>
    </edge>
    <edge id=":B3_12" function="internal">
        <lane id=":B3_12_0" index="0" speed="8.00" length="10.13" shape="199.04,603.20 200.60,600.60 203.35,598.95 207.20,598.40"/>
    </edge>
    <edge id=":B3_3" function="internal">
        <lane id=":B3_3_0" index="0" speed="6.51" length="9.03" shape="207.20,601.60 204.75,601.95 203.00,603.00 201.95,604.75 201.60,607.20"/>
    </edge>
    <edge id=":B3_4" function="internal">
        <lane id=":B3_4_0" index="0" speed="13.90" length="14.40" shape="207.20,601.60 192.80,601.60"/>
    </edge>
    <edge id=":B3_5" function="internal">
        <lane id=":B3_5_0" index="0" speed="8.00" length="4.07" shape="207.20,601.60 203.35,601.05 203.20,600.96"/>
    </edge>
    <edge id=":B3_13" function="internal">
        <lane id=":B3_13_0" index="0" speed="8.00" length="10.13" shape="203.20,600.96 200.60,599.40 198.95,596.65 198.40,592.80"/>
    </edge>
    <edge id=":B3_6" function="internal">
        <lane id=":B3_6_0" index="0" speed="6.51" length="9.03" shape="201.60,592.80 201.95,595.25 203.00,597.00 204.75,598.05 207.20,598.40"/>
    </edge>
    <edge id=":B3_7" function="internal">
        <lane id=":B3_7_0" index="0" speed="13.90" length="14.40" shape="201.60,592.80 201.60,607.20"/>
    </edge>
    <edge id=":B3_8" function="internal">
        <lane id=":B3_8_0" index="0" speed="8.00" length="4.07" shape="201.60,592.80 201.05,596.65 200.96,596.80"/>
    </edge>
    <edge id=":B3_14" function="internal">
        <lane id=":B3_14_0" index="0" speed="8.00" length="10.13" shape="200.96,596.80 199.40,599.40 196.65,601.05 192.80,601.60"/>
    </edge>
    <edge id=":B3_9" function="internal">
        <lane id=":B3_9_0" index="0" speed="6.51" length="9.03" shape="192.80,598.40 195.25,598.05 197.00,597.00 198.05,595.25 198.40,592.80"/>
    </edge>
    <edge id=":B3_10" function="internal">
        <lane id=":B3_10_0" index="0" speed="13.90" length="14.40" shape="192.80,598.40 207.20,598.40"/>
    </edge>
    <edge id=":B3_11" function="internal">
        <lane id=":B3_11_0" index="0" speed="8.00" length="4.07" shape="192.80,598.40 196.65,598.95 196.80,599.04"/>
    </edge>
    <edge id=":B3_15" function="internal">
        <lane id=":B3_15_0" index="0" speed="8.00" length="10.13" shape="196.80,599.04 199.40,600.60 201.05,603.35 201.60,607.20"/>
    </edge>
    <edge id=":B4_0" function="internal">
        <lane id=":B4_0_0" index="0" speed="13.90" length="14.40" shape="207.20,801.60 192.80,801.60"/>
    </edge>
    <edge id=":B4_1" function="internal">
        <lane id=":B4_1_0" index="0" speed="8.00" length="4.07" shape="207.20,801.60 203.35,801.05 203.20,800.96"/>
    </edge>
    <edge id=":B4_6" function="internal">
        <lane id=":B4_6_0" index="0" speed="8.00" length="10.13" shape="203.20,800.96 200.60,799.40 198.95,796.65 198.40,792.80"/>
    </edge>
    <edge id=":B4_2" function="internal">
        <lane id=":B4_2_0" index="0" speed="6.51" length="9.03" shape="201.60,792.80 201.95,795.25 203.00,797.00 204.75,798.05 207.20,798.40"/>
    </edge>
    <edge id=":B4_3" function="internal">
        <lane id=":B4_3_0" index="0" speed="8.00" length="14.19" shape="201.60,792.80 201.05,796.65 199.40,799.40 196.65,801.05 192.80,801.60"/>
    </edge>
    <edge id=":B4_4" function="internal">
        <lane id=":B4_4_0" index="0" speed="6.51" length="9.03" shape="192.80,798.40 195.25,798.05 197.00,797.00 198.05,795.25 198.40,792.80"/>
    </edge>
    <edge id=":B4_5" function="internal">
        <lane id=":B4_5_0" index="0" speed="13.90" length="14.40" shape="192.80,798.40 207.20,798.40"/>
    </edge>
    <edge id=":C0_0" function="internal">
        <lane id=":C0_0_0" index="0" speed="6.51" length="9.03" shape="398.40,7.20 398.05,4.75 397.00,3.00 395.25,1.95 392.80,1.60"/>
    </edge>
    <edge id=":C0_1" function="internal">
        <lane id=":C0_1_0" index="0" speed="8.00" length="14.19" shape="398.40,7.20 398.95,3.35 400.60,0.60 403.35,-1.05 407.20,-1.60"/>
    </edge>
    <edge id=":C0_2" function="internal">
        <lane id=":C0_2_0" index="0" speed="6.51" length="9.03" shape="407.20,1.60 404.75,1.95 403.00,3.00 401.95,4.75 401.60,7.20"/>
    </edge>
    <edge id=":C0_3" function="internal">
        <lane id=":C0_3_0" index="0" speed="13.90" length="14.40" shape="407.20,1.60 392.80,1.60"/>
    </edge>
    <edge id=":C0_4" function="internal">
        <lane id=":C0_4_0" index="0" speed="13.90" length="14.40" shape="392.80,-1.60 407.20,-1.60"/>
    </edge>
    <edge id=":C0_5" function="internal">
        <lane id=":C0_5_0" index="0" speed="8.00" length="4.07" shape="392.80,-1.60 396.65,-1.05 396.80,-0.96"/>
    </edge>
    <edge id=":C0_6" function="internal">
        <lane id=":C0_6_0" index="0" speed="8.00" length="10.13" shape="396.80,-0.96 399.40,0.60 401.05,3.35 401.60,7.20"/>
    </edge>
    <edge id=":C1_0" function="internal">
        <lane id=":C1_0_0" index="0" speed="6.51" length="9.03" shape="398.40,207.20 398.05,204.75 397.00,203.00 395.25,201.95 392.80,201.60"/>
    </edge>
    <edge id=":C1_1" function="internal">
        <lane id=":C1_1_0" index="0" speed="13.90" length="14.40" shape="398.40,207.20 398.40,192.80"/>
    </edge>
    <edge id=":C1_2" function="internal">
        <lane id=":C1_2_0" index="0" speed="8.00" length="4.07" shape="398.40,207.20 398.95,203.35 399.04,203.20"/>
    </edge>
    <edge id=":C1_12" function="internal">
        <lane id=":C1_12_0" index="0" speed="8.00" length="10.13" shape="399.04,203.20 400.60,200.60 403.35,198.95 407.20,198.40"/>
    </edge>
    <edge id=":C1_3" function="internal">
        <lane id=":C1_3_0" index="0" speed="6.51" length="9.03" shape="407.20,201.60 404.75,201.95 403.00,203.00 401.95,204.75 401.60,207.20"/>
    </edge>
    <edge id=":C1_4" function="internal">
        <lane id=":C1_4_0" index="0" speed="13.90" length="14.40" shape="407.20,201.60 392.80,201.60"/>
    </edge>
    <edge id=":C1_5" function="internal">
        <lane id=":C1_5_0" index="0" speed="8.00" length="4.07" shape="407.20,201.60 403.35,201.05 403.20,200.96"/>
    </edge>
    <edge id=":C1_13" function="internal">
        <lane id=":C1_13_0" index="0" speed="8.00" length="10.13" shape="403.20,200.96 400.60,199.40 398.95,196.65 398.40,192.80"/>
    </edge>
    <edge id=":C1_6" function="internal">
        <lane id=":C1_6_0" index="0" speed="6.51" length="9.03" shape="401.60,192.80 401.95,195.25 403.00,197.00 404.75,198.05 407.20,198.40"/>
    </edge>
    <edge id=":C1_7" function="internal">
        <lane id=":C1_7_0" index="0" speed="13.90" length="14.40" shape="401.60,192.80 401.60,207.20"/>
    </edge>
    <edge id=":C1_8" function="internal">
        <lane id=":C1_8_0" index="0" speed="8.00" length="4.07" shape="401.60,192.80 401.05,196.65 400.96,196.80"/>
    </edge>
    <edge id=":C1_14" function="internal">
        <lane id=":C1_14_0" index="0" speed="8.00" length="10.13" shape="400.96,196.80 399.40,199.40 396.65,201.05 392.80,201.60"/>
    </edge>
    <edge id=":C1_9" function="internal">
        <lane id=":C1_9_0" index="0" speed="6.51" length="9.03" shape="392.80,198.40 395.25,198.05 397.00,197.00 398.05,195.25 398.40,192.80"/>
    </edge>
    <edge id=":C1_10" function="internal">
        <lane id=":C1_10_0" index="0" speed="13.90" length="14.40" shape="392.80,198.40 407.20,198.40"/>
    </edge>
    <edge id=":C1_11" function="internal">
        <lane id=":C1_11_0" index="0" speed="8.00" length="4.07" shape="392.80,198.40 396.65,198.95 396.80,199.04"/>
    </edge>
    <edge id=":C1_15" function="internal">
        <lane id=":C1_15_0" index="0" speed="8.00" length="10.13" shape="396.80,199.04 399.40,200.60 401.05,203.35 401.60,207.20"/>
    </edge>
    <edge id=":C2_0" function="internal">
        <lane id=":C2_0_0" index="0" speed="6.51" length="9.03" shape="398.40,407.20 398.05,404.75 397.00,403.00 395.25,401.95 392.80,401.60"/>
    </edge>
    <edge id=":C2_1" function="internal">
        <lane id=":C2_1_0" index="0" speed="13.90" length="14.40" shape="398.40,407.20 398.40,392.80"/>
    </edge>
    <edge id=":C2_2" function="internal">
        <lane id=":C2_2_0" index="0" speed="8.00" length="4.07" shape="398.40,407.20 398.95,403.35 399.04,403.20"/>
    </edge>
    <edge id=":C2_12" function="internal">
        <lane id=":C2_12_0" index="0" speed="8.00" length="10.13" shape="399.04,403.20 400.60,400.60 403.35,398.95 407.20,398.40"/>
    </edge>
    <edge id=":C2_3" function="internal">
        <lane id=":C2_3_0" index="0" speed="6.51" length="9.03" shape="407.20,401.60 404.75,401.95 403.00,403.00 401.95,404.75 401.60,407.20"/>
    </edge>
    <edge id=":C2_4" function="internal">
        <lane id=":C2_4_0" index="0" speed="13.90" length="14.40" shape="407.20,401.60 392.80,401.60"/>
    </edge>
    <edge id=":C2_5" function="internal">
        <lane id=":C2_5_0" index="0" speed="8.00" length="4.07" shape="407.20,401.60 403.35,401.05 403.20,400.96"/>
    </edge>
    <edge id=":C2_13" function="internal">
        <lane id=":C2_13_0" index="0" speed="8.00" length="10.13" shape="403.20,400.96 400.60,399.40 398.95,396.65 398.40,392.80"/>
    </edge>
    <edge id=":C2_6" function="internal">
        <lane id=":C2_6_0" index="0" speed="6.51" length="9.03" shape="401.60,392.80 401.95,395.25 403.00,397.00 404.75,398.05 407.20,398.40"/>
    </edge>
    <edge id=":C2_7" function="internal">
        <lane id=":C2_7_0" index="0" speed="13.90" length="14.40" shape="401.60,392.80 401.60,407.20"/>
    </edge>
    <edge id=":C2_8" function="internal">
        <lane id=":C2_8_0" index="0" speed="8.00" length="4.07" shape="401.60,392.80 401.05,396.65 400.96,396.80"/>
    </edge>
    <edge id=":C2_14" function="internal">
        <lane id=":C2_14_0" index="0" speed="8.00" length="10.13" shape="400.96,396.80 399.40,399.40 396.65,401.05 392.80,401.60"/>
    </edge>
    <edge id=":C2_9" function="internal">
        <lane id=":C2_9_0" index="0" speed="6.51" length="9.03" shape="392.80,398.40 395.25,398.05 397.00,397.00 398.05,395.25 398.40,392.80"/>
    </edge>
    <edge id=":C2_10" function="internal">
        <lane id=":C2_10_0" index="0" speed="13.90" length="14.40" shape="392.80,398.40 407.20,398.40"/>
    </edge>
    <edge id=":C2_11" function="internal">
        <lane id=":C2_11_0" index="0" speed="8.00" length="4.07" shape="392.80,398.40 396.65,398.95 396.80,399.04"/>
    </edge>
    <edge id=":C2_15" function="internal">
        <lane id=":C2_15_0" index="0" speed="8.00" length="10.13" shape="396.80,399.04 399.40,400.60 401.05,403.35 401.60,407.20"/>
    </edge>
    <edge id=":C3_0" function="internal">
        <lane id=":C3_0_0" index="0" speed="6.51" length="9.03" shape="398.40,607.20 398.05,604.75 397.00,603.00 395.25,601.95 392.80,601.60"/>
    </edge>
    <edge id=":C3_1" function="internal">
        <lane id=":C3_1_0" index="0" speed="13.90" length="14.40" shape="398.40,607.20 398.40,592.80"/>
    </edge>
    <edge id=":C3_2" function="internal">
        <lane id=":C3_2_0" index="0" speed="8.00" length="4.07" shape="398.40,607.20 398.95,603.35 399.04,603.20"/>
    </edge>
    <edge id=":C3_12" function="internal">
        <lane id=":C3_12_0" index="0" speed="8.00" length="10.13" shape="399.04,603.20 400.60,600.60 403.35,598.95 407.20,598.40"/>
    </edge>
    <edge id=":C3_3" function="internal">
        <lane id=":C3_3_0" index="0" speed="6.51" length="9.03" shape="407.20,601.60 404.75,601.95 403.00,603.00 401.95,604.75 401.60,607.20"/>
    </edge>
    <edge id=":C3_4" function="internal">
        <lane id=":C3_4_0" index="0" speed="13.90" length="14.40" shape="407.20,601.60 392.80,601.60"/>
    </edge>
    <edge id=":C3_5" function="internal">
        <lane id=":C3_5_0" index="0" speed="8.00" length="4.07" shape="407.20,601.60 403.35,601.05 403.20,600.96"/>
    </edge>
    <edge id=":C3_13" function="internal">
        <lane id=":C3_13_0" index="0" speed="8.00" length="10.13" shape="403.20,600.96 400.60,599.40 398.95,596.65 398.40,592.80"/>
    </edge>
    <edge id=":C3_6" function="internal">
        <lane id=":C3_6_0" index="0" speed="6.51" length="9.03" shape="401.60,592.80 401.95,595.25 403.00,597.00 404.75,598.05 407.20,598.40"/>
    </edge>
    <edge id=":C3_7" function="internal">
        <lane id=":C3_7_0" index="0" speed="13.90" length="14.40" shape="401.60,592.80 401.60,607.20"/>
    </edge>
    <edge id=":C3_8" function="internal">
        <lane id=":C3_8_0" index="0" speed="8.00" length="4.07" shape="401.60,592.80 401.05,596.65 400.96,596.80"/>
    </edge>
    <edge id=":C3_14" function="internal">
        <lane id=":C3_14_0" index="0" speed="8.00" length="10.13" shape="400.96,596.80 399.40,599.40 396.65,601.05 392.80,601.60"/>
    </edge>
    <edge id=":C3_9" function="internal">
        <lane id=":C3_9_0" index="0" speed="6.51" length="9.03" shape="392.80,598.40 395.25,598.05 397.00,597.00 398.05,595.25 398.40,592.80"/>
    </edge>
    <edge id=":C3_10" function="internal">
        <lane id=":C3_10_0" index="0" speed="13.90" length="14.40" shape="392.80,598.40 407.20,598.40"/>
    </edge>
    <edge id=":C3_11" function="internal">
        <lane id=":C3_11_0" index="0" speed="8.00" length="4.07" shape="392.80,598.40 396.65,598.95 396.80,599.04"/>
    </edge>
    <edge id=":C3_15" function="internal">
        <lane id=":C3_15_0" index="0" speed="8.00" length="10.13" shape="396.80,599.04 399.40,600.60 401.05,603.35 401.60,607.20"/>
    </edge>
    <edge id=":C4_0" function="internal">
        <lane id=":C4_0_0" index="0" speed="13.90" length="14.40" shape="407.20,801.60 392.80,801.60"/>
    </edge>
    <edge id=":C4_1" function="internal">
        <lane id=":C4_1_0" index="0" speed="8.00" length="4.07" shape="407.20,801.60 403.35,801.05 403.20,800.96"/>
    </edge>
    <edge id=":C4_6" function="internal">
        <lane id=":C4_6_0" index="0" speed="8.00" length="10.13" shape="403.20,800.96 400.60,799.40 398.95,796.65 398.40,792.80"/>
    </edge>
    <edge id=":C4_2" function="internal">
        <lane id=":C4_2_0" index="0" speed="6.51" length="9.03" shape="401.60,792.80 401.95,795.25 403.00,797.00 404.75,798.05 407.20,798.40"/>
    </edge>
    <edge id=":C4_3" function="internal">
        <lane id=":C4_3_0" index="0" speed="8.00" length="14.19" shape="401.60,792.80 401.05,796.65 399.40,799.40 396.65,801.05 392.80,801.60"/>
    </edge>
    <edge id=":C4_4" function="internal">
        <lane id=":C4_4_0" index="0" speed="6.51" length="9.03" shape="392.80,798.40 395.25,798.05 397.00,797.00 398.05,795.25 398.40,792.80"/>
    </edge>
    <edge id=":C4_5" function="internal">
        <lane id=":C4_5_0" index="0" speed="13.90" length="14.40" shape="392.80,798.40 407.20,798.40"/>
    </edge>
    <edge id=":D0_0" function="internal">
        <lane id=":D0_0_0" index="0" speed="6.51" length="9.03" shape="598.40,7.20 598.05,4.75 597.00,3.00 595.25,1.95 592.80,1.60"/>
    </edge>
    <edge id=":D0_1" function="internal">
        <lane id=":D0_1_0" index="0" speed="8.00" length="14.19" shape="598.40,7.20 598.95,3.35 600.60,0.60 603.35,-1.05 607.20,-1.60"/>
    </edge>
    <edge id=":D0_2" function="internal">
        <lane id=":D0_2_0" index="0" speed="6.51" length="9.03" shape="607.20,1.60 604.75,1.95 603.00,3.00 601.95,4.75 601.60,7.20"/>
    </edge>
    <edge id=":D0_3" function="internal">
        <lane id=":D0_3_0" index="0" speed="13.90" length="14.40" shape="607.20,1.60 592.80,1.60"/>
    </edge>
    <edge id=":D0_4" function="internal">
        <lane id=":D0_4_0" index="0" speed="13.90" length="14.40" shape="592.80,-1.60 607.20,-1.60"/>
    </edge>
    <edge id=":D0_5" function="internal">
        <lane id=":D0_5_0" index="0" speed="8.00" length="4.07" shape="592.80,-1.60 596.65,-1.05 596.80,-0.96"/>
    </edge>
    <edge id=":D0_6" function="internal">
        <lane id=":D0_6_0" index="0" speed="8.00" length="10.13" shape="596.80,-0.96 599.40,0.60 601.05,3.35 601.60,7.20"/>
    </edge>
    <edge id=":D1_0" function="internal">
        <lane id=":D1_0_0" index="0" speed="6.51" length="9.03" shape="598.40,207.20 598.05,204.75 597.00,203.00 595.25,201.95 592.80,201.60"/>
    </edge>
    <edge id=":D1_1" function="internal">
        <lane id=":D1_1_0" index="0" speed="13.90" length="14.40" shape="598.40,207.20 598.40,192.80"/>
    </edge>
    <edge id=":D1_2" function="internal">
        <lane id=":D1_2_0" index="0" speed="8.00" length="4.07" shape="598.40,207.20 598.95,203.35 599.04,203.20"/>
    </edge>
    <edge id=":D1_12" function="internal">
        <lane id=":D1_12_0" index="0" speed="8.00" length="10.13" shape="599.04,203.20 600.60,200.60 603.35,198.95 607.20,198.40"/>
    </edge>
    <edge id=":D1_3" function="internal">
        <lane id=":D1_3_0" index="0" speed="6.51" length="9.03" shape="607.20,201.60 604.75,201.95 603.00,203.00 601.95,204.75 601.60,207.20"/>
    </edge>
    <edge id=":D1_4" function="internal">
        <lane id=":D1_4_0" index="0" speed="13.90" length="14.40" shape="607.20,201.60 592.80,201.60"/>
    </edge>
    <edge id=":D1_5" function="internal">
        <lane id=":D1_5_0" index="0" speed="8.00" length="4.07" shape="607.20,201.60 603.35,201.05 603.20,200.96"/>
    </edge>
    <edge id=":D1_13" function="internal">
        <lane id=":D1_13_0" index="0" speed="8.00" length="10.13" shape="603.20,200.96 600.60,199.40 598.95,196.65 598.40,192.80"/>
    </edge>
    <edge id=":D1_6" function="internal">
        <lane id=":D1_6_0" index="0" speed="6.51" length="9.03" shape="601.60,192.80 601.95,195.25 603.00,197.00 604.75,198.05 607.20,198.40"/>
    </edge>
    <edge id=":D1_7" function="internal">
        <lane id=":D1_7_0" index="0" speed="13.90" length="14.40" shape="601.60,192.80 601.60,207.20"/>
    </edge>
    <edge id=":D1_8" function="internal">
        <lane id=":D1_8_0" index="0" speed="8.00" length="4.07" shape="601.60,192.80 601.05,196.65 600.96,196.80"/>
    </edge>
    <edge id=":D1_14" function="internal">
        <lane id=":D1_14_0" index="0" speed="8.00" length="10.13" shape="600.96,196.80 599.40,199.40 596.65,201.05 592.80,201.60"/>
    </edge>
    <edge id=":D1_9" function="internal">
        <lane id=":D1_9_0" index="0" speed="6.51" length="9.03" shape="592.80,198.40 595.25,198.05 597.00,197.00 598.05,195.25 598.40,192.80"/>
    </edge>
    <edge id=":D1_10" function="internal">
        <lane id=":D1_10_0" index="0" speed="13.90" length="14.40" shape="592.80,198.40 607.20,198.40"/>
    </edge>
    <edge id=":D1_11" function="internal">
        <lane id=":D1_11_0" index="0" speed="8.00" length="4.07" shape="592.80,198.40 596.65,198.95 596.80,199.04"/>
    </edge>
    <edge id=":D1_15" function="internal">
        <lane id=":D1_15_0" index="0" speed="8.00" length="10.13" shape="596.80,199.04 599.40,200.60 601.05,203.35 601.60,207.20"/>
    </edge>
    <edge id=":D2_0" function="internal">
        <lane id=":D2_0_0" index="0" speed="6.51" length="9.03" shape="598.40,407.20 598.05,404.75 597.00,403.00 595.25,401.95 592.80,401.60"/>
    </edge>
    <edge id=":D2_1" function="internal">
        <lane id=":D2_1_0" index="0" speed="13.90" length="14.40" shape="598.40,407.20 598.40,392.80"/>
    </edge>
    <edge id=":D2_2" function="internal">
        <lane id=":D2_2_0" index="0" speed="8.00" length="4.07" shape="598.40,407.20 598.95,403.35 599.04,403.20"/>
    </edge>
    <edge id=":D2_12" function="internal">
        <lane id=":D2_12_0" index="0" speed="8.00" length="10.13" shape="599.04,403.20 600.60,400.60 603.35,398.95 607.20,398.40"/>
    </edge>
    <edge id=":D2_3" function="internal">
        <lane id=":D2_3_0" index="0" speed="6.51" length="9.03" shape="607.20,401.60 604.75,401.95 603.00,403.00 601.95,404.75 601.60,407.20"/>
    </edge>
    <edge id=":D2_4" function="internal">
        <lane id=":D2_4_0" index="0" speed="13.90" length="14.40" shape="607.20,401.60 592.80,401.60"/>
    </edge>
    <edge id=":D2_5" function="internal">
        <lane id=":D2_5_0" index="0" speed="8.00" length="4.07" shape="607.20,401.60 603.35,401.05 603.20,400.96"/>
    </edge>
    <edge id=":D2_13" function="internal">
        <lane id=":D2_13_0" index="0" speed="8.00" length="10.13" shape="603.20,400.96 600.60,399.40 598.95,396.65 598.40,392.80"/>
    </edge>
    <edge id=":D2_6" function="internal">
        <lane id=":D2_6_0" index="0" speed="6.51" length="9.03" shape="601.60,392.80 601.95,395.25 603.00,397.00 604.75,398.05 607.20,398.40"/>
    </edge>
    <edge id=":D2_7" function="internal">
        <lane id=":D2_7_0" index="0" speed="13.90" length="14.40" shape="601.60,392.80 601.60,407.20"/>
    </edge>
    <edge id=":D2_8" function="internal">
        <lane id=":D2_8_0" index="0" speed="8.00" length="4.07" shape="601.60,392.80 601.05,396.65 600.96,396.80"/>
    </edge>
    <edge id=":D2_14" function="internal">
        <lane id=":D2_14_0" index="0" speed="8.00" length="10.13" shape="600.96,396.80 599.40,399.40 596.65,401.05 592.80,401.60"/>
    </edge>
    <edge id=":D2_9" function="internal">
        <lane id=":D2_9_0" index="0" speed="6.51" length="9.03" shape="592.80,398.40 595.25,398.05 597.00,397.00 598.05,395.25 598.40,392.80"/>
    </edge>
    <edge id=":D2_10" function="internal">
        <lane id=":D2_10_0" index="0" speed="13.90" length="14.40" shape="592.80,398.40 607.20,398.40"/>
    </edge>
    <edge id=":D2_11" function="internal">
        <lane id=":D2_11_0" index="0" speed="8.00" length="4.07" shape="592.80,398.40 596.65,398.95 596.80,399.04"/>
    </edge>
    <edge id=":D2_15" function="internal">
        <lane id=":D2_15_0" index="0" speed="8.00" length="10.13" shape="596.80,399.04 599.40,400.60 601.05,403.35 601.60,407.20"/>
    </edge>
    <edge id=":D3_0" function="internal">
        <lane id=":D3_0_0" index="0" speed="6.51" length="9.03" shape="598.40,607.20 598.05,604.75 597.00,603.00 595.25,601.95 592.80,601.60"/>
    </edge>
    <edge id=":D3_1" function="internal">
        <lane id=":D3_1_0" index="0" speed="13.90" length="14.40" shape="598.40,607.20 598.40,592.80"/>
    </edge>
    <edge id=":D3_2" function="internal">
        <lane id=":D3_2_0" index="0" speed="8.00" length="4.07" shape="598.40,607.20 598.95,603.35 599.04,603.20"/>
    </edge>
    <edge id=":D3_12" function="internal">
        <lane id=":D3_12_0" index="0" speed="8.00" length="10.13" shape="599.04,603.20 600.60,600.60 603.35,598.95 607.20,598.40"/>
    </edge>
    <edge id=":D3_3" function="internal">
        <lane id=":D3_3_0" index="0" speed="6.51" length="9.03" shape="607.20,601.60 604.75,601.95 603.00,603.00 601.95,604.75 601.60,607.20"/>
    </edge>
    <edge id=":D3_4" function="internal">
        <lane id=":D3_4_0" index="0" speed="13.90" length="14.40" shape="607.20,601.60 592.80,601.60"/>
    </edge>
    <edge id=":D3_5" function="internal">
        <lane id=":D3_5_0" index="0" speed="8.00" length="4.07" shape="607.20,601.60 603.35,601.05 603.20,600.96"/>
    </edge>
    <edge id=":D3_13" function="internal">
        <lane id=":D3_13_0" index="0" speed="8.00" length="10.13" shape="603.20,600.96 600.60,599.40 598.95,596.65 598.40,592.80"/>
    </edge>
    <edge id=":D3_6" function="internal">
        <lane id=":D3_6_0" index="0" speed="6.51" length="9.03" shape="601.60,592.80 601.95,595.25 603.00,597.00 604.75,598.05 607.20,598.40"/>
    </edge>
    <edge id=":D3_7" function="internal">
        <lane id=":D3_7_0" index="0" speed="13.90" length="14.40" shape="601.60,592.80 601.60,607.20"/>
    </edge>
    <edge id=":D3_8" function="internal">
        <lane id=":D3_8_0" index="0" speed="8.00" length="4.07" shape="601.60,592.80 601.05,596.65 600.96,596.80"/>
    </edge>
    <edge id=":D3_14" function="internal">
        <lane id=":D3_14_0" index="0" speed="8.00" length="10.13" shape="600.96,596.80 599.40,599.40 596.65,601.05 592.80,601.60"/>
    </edge>
    <edge id=":D3_9" function="internal">
        <lane id=":D3_9_0" index="0" speed="6.51" length="9.03" shape="592.80,598.40 595.25,598.05 597.00,597.00 598.05,595.25 598.40,592.80"/>
    </edge>
    <edge id=":D3_10" function="internal">
        <lane id=":D3_10_0" index="0" speed="13.90" length="14.40" shape="592.80,598.40 607.20,598.40"/>
    </edge>
    <edge id=":D3_11" function="internal">
        <lane id=":D3_11_0" index="0" speed="8.00" length="4.07" shape="592.80,598.40 596.65,598.95 596.80,599.04"/>
    </edge>
    <edge id=":D3_15" function="internal">
        <lane id=":D3_15_0" index="0" speed="8.00" length="10.13" shape="596.80,599.04 599.40,600.60 601.05,603.35 601.60,607.20"/>
    </edge>
    <edge id=":D4_0" function="internal">
        <lane id=":D4_0_0" index="0" speed="13.90" length="14.40" shape="607.20,801.60 592.80,801.60"/>
    </edge>
    <edge id=":D4_1" function="internal">
        <lane id=":D4_1_0" index="0" speed="8.00" length="4.07" shape="607.20,801.60 603.35,801.05 603.20,800.96"/>
    </edge>
    <edge id=":D4_6" function="internal">
        <lane id=":D4_6_0" index="0" speed="8.00" length="10.13" shape="603.20,800.96 600.60,799.40 598.95,796.65 598.40,792.80"/>
    </edge>
    <edge id=":D4_2" function="internal">
        <lane id=":D4_2_0" index="0" speed="6.51" length="9.03" shape="601.60,792.80 601.95,795.25 603.00,797.00 604.75,798.05 607.20,798.40"/>
    </edge>
    <edge id=":D4_3" function="internal">
        <lane id=":D4_3_0" index="0" speed="8.00" length="14.19" shape="601.60,792.80 601.05,796.65 599.40,799.40 596.65,801.05 592.80,801.60"/>
    </edge>
    <edge id=":D4_4" function="internal">
        <lane id=":D4_4_0" index="0" speed="6.51" length="9.03" shape="592.80,798.40 595.25,798.05 597.00,797.00 598.05,795.25 598.40,792.80"/>
    </edge>
    <edge id=":D4_5" function="internal">
        <lane id=":D4_5_0" index="0" speed="13.90" length="14.40" shape="592.80,798.40 607.20,798.40"/>
    </edge>
    <edge id=":E0_0" function="internal">
        <lane id=":E0_0_0" index="0" speed="3.90" length="2.58" shape="798.40,3.20 798.30,2.50 798.00,2.00 797.50,1.70 796.80,1.60"/>
    </edge>
    <edge id=":E0_1" function="internal">
        <lane id=":E0_1_0" index="0" speed="6.08" length="7.74" shape="796.80,-1.60 798.90,-1.30 800.40,-0.40 801.30,1.10 801.60,3.20"/>
    </edge>
    <edge id=":E1_0" function="internal">
        <lane id=":E1_0_0" index="0" speed="6.51" length="9.03" shape="798.40,207.20 798.05,204.75 797.00,203.00 795.25,201.95 792.80,201.60"/>
    </edge>
    <edge id=":E1_1" function="internal">
        <lane id=":E1_1_0" index="0" speed="13.90" length="14.40" shape="798.40,207.20 798.40,192.80"/>
    </edge>
    <edge id=":E1_2" function="internal">
        <lane id=":E1_2_0" index="0" speed="13.90" length="14.40" shape="801.60,192.80 801.60,207.20"/>
    </edge>
    <edge id=":E1_3" function="internal">
        <lane id=":E1_3_0" index="0" speed="8.00" length="4.07" shape="801.60,192.80 801.05,196.65 800.96,196.80"/>
    </edge>
    <edge id=":E1_6" function="internal">
        <lane id=":E1_6_0" index="0" speed="8.00" length="10.13" shape="800.96,196.80 799.40,199.40 796.65,201.05 792.80,201.60"/>
    </edge>
    <edge id=":E1_4" function="internal">
        <lane id=":E1_4_0" index="0" speed="6.51" length="9.03" shape="792.80,198.40 795.25,198.05 797.00,197.00 798.05,195.25 798.40,192.80"/>
    </edge>
    <edge id=":E1_5" function="internal">
        <lane id=":E1_5_0" index="0" speed="8.00" length="14.19" shape="792.80,198.40 796.65,198.95 799.40,200.60 801.05,203.35 801.60,207.20"/>
    </edge>
    <edge id=":E2_0" function="internal">
        <lane id=":E2_0_0" index="0" speed="6.51" length="9.03" shape="798.40,407.20 798.05,404.75 797.00,403.00 795.25,401.95 792.80,401.60"/>
    </edge>
    <edge id=":E2_1" function="internal">
        <lane id=":E2_1_0" index="0" speed="13.90" length="14.40" shape="798.40,407.20 798.40,392.80"/>
    </edge>
    <edge id=":E2_2" function="internal">
        <lane id=":E2_2_0" index="0" speed="13.90" length="14.40" shape="801.60,392.80 801.60,407.20"/>
    </edge>
    <edge id=":E2_3" function="internal">
        <lane id=":E2_3_0" index="0" speed="8.00" length="4.07" shape="801.60,392.80 801.05,396.65 800.96,396.80"/>
    </edge>
    <edge id=":E2_6" function="internal">
        <lane id=":E2_6_0" index="0" speed="8.00" length="10.13" shape="800.96,396.80 799.40,399.40 796.65,401.05 792.80,401.60"/>
    </edge>
    <edge id=":E2_4" function="internal">
        <lane id=":E2_4_0" index="0" speed="6.51" length="9.03" shape="792.80,398.40 795.25,398.05 797.00,397.00 798.05,395.25 798.40,392.80"/>
    </edge>
    <edge id=":E2_5" function="internal">
        <lane id=":E2_5_0" index="0" speed="8.00" length="14.19" shape="792.80,398.40 796.65,398.95 799.40,400.60 801.05,403.35 801.60,407.20"/>
    </edge>
    <edge id=":E3_0" function="internal">
        <lane id=":E3_0_0" index="0" speed="6.51" length="9.03" shape="798.40,607.20 798.05,604.75 797.00,603.00 795.25,601.95 792.80,601.60"/>
    </edge>
    <edge id=":E3_1" function="internal">
        <lane id=":E3_1_0" index="0" speed="13.90" length="14.40" shape="798.40,607.20 798.40,592.80"/>
    </edge>
    <edge id=":E3_2" function="internal">
        <lane id=":E3_2_0" index="0" speed="13.90" length="14.40" shape="801.60,592.80 801.60,607.20"/>
    </edge>
    <edge id=":E3_3" function="internal">
        <lane id=":E3_3_0" index="0" speed="8.00" length="4.07" shape="801.60,592.80 801.05,596.65 800.96,596.80"/>
    </edge>
    <edge id=":E3_6" function="internal">
        <lane id=":E3_6_0" index="0" speed="8.00" length="10.13" shape="800.96,596.80 799.40,599.40 796.65,601.05 792.80,601.60"/>
    </edge>
    <edge id=":E3_4" function="internal">
        <lane id=":E3_4_0" index="0" speed="6.51" length="9.03" shape="792.80,598.40 795.25,598.05 797.00,597.00 798.05,595.25 798.40,592.80"/>
    </edge>
    <edge id=":E3_5" function="internal">
        <lane id=":E3_5_0" index="0" speed="8.00" length="14.19" shape="792.80,598.40 796.65,598.95 799.40,600.60 801.05,603.35 801.60,607.20"/>
    </edge>
    <edge id=":E4_0" function="internal">
        <lane id=":E4_0_0" index="0" speed="6.08" length="7.74" shape="801.60,796.80 801.30,798.90 800.40,800.40 798.90,801.30 796.80,801.60"/>
    </edge>
    <edge id=":E4_1" function="internal">
        <lane id=":E4_1_0" index="0" speed="3.90" length="2.58" shape="796.80,798.40 797.50,798.30 798.00,798.00 798.30,797.50 798.40,796.80"/>
    </edge>

    <edge id="A0A1" from="A0" to="A1" priority="-1">
        <lane id="A0A1_0" index="0" speed="13.90" length="189.60" shape="1.60,3.20 1.60,192.80"/>
    </edge>
    <edge id="A0B0" from="A0" to="B0" priority="-1">
        <lane id="A0B0_0" index="0" speed="13.90" length="189.60" shape="3.20,-1.60 192.80,-1.60"/>
    </edge>
    <edge id="A1A0" from="A1" to="A0" priority="-1">
        <lane id="A1A0_0" index="0" speed="13.90" length="189.60" shape="-1.60,192.80 -1.60,3.20"/>
    </edge>
    <edge id="A1A2" from="A1" to="A2" priority="-1">
        <lane id="A1A2_0" index="0" speed="13.90" length="185.60" shape="1.60,207.20 1.60,392.80"/>
    </edge>
    <edge id="A1B1" from="A1" to="B1" priority="-1">
        <lane id="A1B1_0" index="0" speed="13.90" length="185.60" shape="7.20,198.40 192.80,198.40"/>
    </edge>
    <edge id="A2A1" from="A2" to="A1" priority="-1">
        <lane id="A2A1_0" index="0" speed="13.90" length="185.60" shape="-1.60,392.80 -1.60,207.20"/>
    </edge>
    <edge id="A2A3" from="A2" to="A3" priority="-1">
        <lane id="A2A3_0" index="0" speed="13.90" length="185.60" shape="1.60,407.20 1.60,592.80"/>
    </edge>
    <edge id="A2B2" from="A2" to="B2" priority="-1">
        <lane id="A2B2_0" index="0" speed="13.90" length="185.60" shape="7.20,398.40 192.80,398.40"/>
    </edge>
    <edge id="A3A2" from="A3" to="A2" priority="-1">
        <lane id="A3A2_0" index="0" speed="13.90" length="185.60" shape="-1.60,592.80 -1.60,407.20"/>
    </edge>
    <edge id="A3A4" from="A3" to="A4" priority="-1">
        <lane id="A3A4_0" index="0" speed="13.90" length="189.60" shape="1.60,607.20 1.60,796.80"/>
    </edge>
    <edge id="A3B3" from="A3" to="B3" priority="-1">
        <lane id="A3B3_0" index="0" speed="13.90" length="185.60" shape="7.20,598.40 192.80,598.40"/>
    </edge>
    <edge id="A4A3" from="A4" to="A3" priority="-1">
        <lane id="A4A3_0" index="0" speed="13.90" length="189.60" shape="-1.60,796.80 -1.60,607.20"/>
    </edge>
    <edge id="A4B4" from="A4" to="B4" priority="-1">
        <lane id="A4B4_0" index="0" speed="13.90" length="189.60" shape="3.20,798.40 192.80,798.40"/>
    </edge>
    <edge id="B0A0" from="B0" to="A0" priority="-1">
        <lane id="B0A0_0" index="0" speed="13.90" length="189.60" shape="192.80,1.60 3.20,1.60"/>
    </edge>
    <edge id="B0B1" from="B0" to="B1" priority="-1">
        <lane id="B0B1_0" index="0" speed="13.90" length="185.60" shape="201.60,7.20 201.60,192.80"/>
    </edge>
    <edge id="B0C0" from="B0" to="C0" priority="-1">
        <lane id="B0C0_0" index="0" speed="13.90" length="185.60" shape="207.20,-1.60 392.80,-1.60"/>
    </edge>
    <edge id="B1A1" from="B1" to="A1" priority="-1">
        <lane id="B1A1_0" index="0" speed="13.90" length="185.60" shape="192.80,201.60 7.20,201.60"/>
    </edge>
    <edge id="B1B0" from="B1" to="B0" priority="-1">
        <lane id="B1B0_0" index="0" speed="13.90" length="185.60" shape="198.40,192.80 198.40,7.20"/>
    </edge>
    <edge id="B1B2" from="B1" to="B2" priority="-1">
        <lane id="B1B2_0" index="0" speed="13.90" length="185.60" shape="201.60,207.20 201.60,392.80"/>
    </edge>
    <edge id="B1C1" from="B1" to="C1" priority="-1">
        <lane id="B1C1_0" index="0" speed="13.90" length="185.60" shape="207.20,198.40 392.80,198.40"/>
    </edge>
    <edge id="B2A2" from="B2" to="A2" priority="-1">
        <lane id="B2A2_0" index="0" speed="13.90" length="185.60" shape="192.80,401.60 7.20,401.60"/>
    </edge>
    <edge id="B2B1" from="B2" to="B1" priority="-1">
        <lane id="B2B1_0" index="0" speed="13.90" length="185.60" shape="198.40,392.80 198.40,207.20"/>
    </edge>
    <edge id="B2B3" from="B2" to="B3" priority="-1">
        <lane id="B2B3_0" index="0" speed="13.90" length="185.60" shape="201.60,407.20 201.60,592.80"/>
    </edge>
    <edge id="B2C2" from="B2" to="C2" priority="-1">
        <lane id="B2C2_0" index="0" speed="13.90" length="185.60" shape="207.20,398.40 392.80,398.40"/>
    </edge>
    <edge id="B3A3" from="B3" to="A3" priority="-1">
        <lane id="B3A3_0" index="0" speed="13.90" length="185.60" shape="192.80,601.60 7.20,601.60"/>
    </edge>
    <edge id="B3B2" from="B3" to="B2" priority="-1">
        <lane id="B3B2_0" index="0" speed="13.90" length="185.60" shape="198.40,592.80 198.40,407.20"/>
    </edge>
    <edge id="B3B4" from="B3" to="B4" priority="-1">
        <lane id="B3B4_0" index="0" speed="13.90" length="185.60" shape="201.60,607.20 201.60,792.80"/>
    </edge>
    <edge id="B3C3" from="B3" to="C3" priority="-1">
        <lane id="B3C3_0" index="0" speed="13.90" length="185.60" shape="207.20,598.40 392.80,598.40"/>
    </edge>
    <edge id="B4A4" from="B4" to="A4" priority="-1">
        <lane id="B4A4_0" index="0" speed="13.90" length="189.60" shape="192.80,801.60 3.20,801.60"/>
    </edge>
    <edge id="B4B3" from="B4" to="B3" priority="-1">
        <lane id="B4B3_0" index="0" speed="13.90" length="185.60" shape="198.40,792.80 198.40,607.20"/>
    </edge>
    <edge id="B4C4" from="B4" to="C4" priority="-1">
        <lane id="B4C4_0" index="0" speed="13.90" length="185.60" shape="207.20,798.40 392.80,798.40"/>
    </edge>
    <edge id="C0B0" from="C0" to="B0" priority="-1">
        <lane id="C0B0_0" index="0" speed="13.90" length="185.60" shape="392.80,1.60 207.20,1.60"/>
    </edge>
    <edge id="C0C1" from="C0" to="C1" priority="-1">
        <lane id="C0C1_0" index="0" speed="13.90" length="185.60" shape="401.60,7.20 401.60,192.80"/>
    </edge>
    <edge id="C0D0" from="C0" to="D0" priority="-1">
        <lane id="C0D0_0" index="0" speed="13.90" length="185.60" shape="407.20,-1.60 592.80,-1.60"/>
    </edge>
    <edge id="C1B1" from="C1" to="B1" priority="-1">
        <lane id="C1B1_0" index="0" speed="13.90" length="185.60" shape="392.80,201.60 207.20,201.60"/>
    </edge>
    <edge id="C1C0" from="C1" to="C0" priority="-1">
        <lane id="C1C0_0" index="0" speed="13.90" length="185.60" shape="398.40,192.80 398.40,7.20"/>
    </edge>
    <edge id="C1C2" from="C1" to="C2" priority="-1">
        <lane id="C1C2_0" index="0" speed="13.90" length="185.60" shape="401.60,207.20 401.60,392.80"/>
    </edge>
    <edge id="C1D1" from="C1" to="D1" priority="-1">
        <lane id="C1D1_0" index="0" speed="13.90" length="185.60" shape="407.20,198.40 592.80,198.40"/>
    </edge>
    <edge id="C2B2" from="C2" to="B2" priority="-1">
        <lane id="C2B2_0" index="0" speed="13.90" length="185.60" shape="392.80,401.60 207.20,401.60"/>
    </edge>
    <edge id="C2C1" from="C2" to="C1" priority="-1">
        <lane id="C2C1_0" index="0" speed="13.90" length="185.60" shape="398.40,392.80 398.40,207.20"/>
    </edge>
    <edge id="C2C3" from="C2" to="C3" priority="-1">
        <lane id="C2C3_0" index="0" speed="13.90" length="185.60" shape="401.60,407.20 401.60,592.80"/>
    </edge>
    <edge id="C2D2" from="C2" to="D2" priority="-1">
        <lane id="C2D2_0" index="0" speed="13.90" length="185.60" shape="407.20,398.40 592.80,398.40"/>
    </edge>
    <edge id="C3B3" from="C3" to="B3" priority="-1">
        <lane id="C3B3_0" index="0" speed="13.90" length="185.60" shape="392.80,601.60 207.20,601.60"/>
    </edge>
    <edge id="C3C2" from="C3" to="C2" priority="-1">
        <lane id="C3C2_0" index="0" speed="13.90" length="185.60" shape="398.40,592.80 398.40,407.20"/>
    </edge>
    <edge id="C3C4" from="C3" to="C4" priority="-1">
        <lane id="C3C4_0" index="0" speed="13.90" length="185.60" shape="401.60,607.20 401.60,792.80"/>
    </edge>
    <edge id="C3D3" from="C3" to="D3" priority="-1">
        <lane id="C3D3_0" index="0" speed="13.90" length="185.60" shape="407.20,598.40 592.80,598.40"/>
    </edge>
    <edge id="C4B4" from="C4" to="B4" priority="-1">
        <lane id="C4B4_0" index="0" speed="13.90" length="185.60" shape="392.80,801.60 207.20,801.60"/>
    </edge>
    <edge id="C4C3" from="C4" to="C3" priority="-1">
        <lane id="C4C3_0" index="0" speed="13.90" length="185.60" shape="398.40,792.80 398.40,607.20"/>
    </edge>
    <edge id="C4D4" from="C4" to="D4" priority="-1">
        <lane id="C4D4_0" index="0" speed="13.90" length="185.60" shape="407.20,798.40 592.80,798.40"/>
    </edge>
    <edge id="D0C0" from="D0" to="C0" priority="-1">
        <lane id="D0C0_0" index="0" speed="13.90" length="185.60" shape="592.80,1.60 407.20,1.60"/>
    </edge>
    <edge id="D0D1" from="D0" to="D1" priority="-1">
        <lane id="D0D1_0" index="0" speed="13.90" length="185.60" shape="601.60,7.20 601.60,192.80"/>
    </edge>
    <edge id="D0E0" from="D0" to="E0" priority="-1">
        <lane id="D0E0_0" index="0" speed="13.90" length="189.60" shape="607.20,-1.60 796.80,-1.60"/>
    </edge>
    <edge id="D1C1" from="D1" to="C1" priority="-1">
        <lane id="D1C1_0" index="0" speed="13.90" length="185.60" shape="592.80,201.60 407.20,201.60"/>
    </edge>
    <edge id="D1D0" from="D1" to="D0" priority="-1">
        <lane id="D1D0_0" index="0" speed="13.90" length="185.60" shape="598.40,192.80 598.40,7.20"/>
    </edge>
    <edge id="D1D2" from="D1" to="D2" priority="-1">
        <lane id="D1D2_0" index="0" speed="13.90" length="185.60" shape="601.60,207.20 601.60,392.80"/>
    </edge>
    <edge id="D1E1" from="D1" to="E1" priority="-1">
        <lane id="D1E1_0" index="0" speed="13.90" length="185.60" shape="607.20,198.40 792.80,198.40"/>
    </edge>
    <edge id="D2C2" from="D2" to="C2" priority="-1">
        <lane id="D2C2_0" index="0" speed="13.90" length="185.60" shape="592.80,401.60 407.20,401.60"/>
    </edge>
    <edge id="D2D1" from="D2" to="D1" priority="-1">
        <lane id="D2D1_0" index="0" speed="13.90" length="185.60" shape="598.40,392.80 598.40,207.20"/>
    </edge>
    <edge id="D2D3" from="D2" to="D3" priority="-1">
        <lane id="D2D3_0" index="0" speed="13.90" length="185.60" shape="601.60,407.20 601.60,592.80"/>
    </edge>
    <edge id="D2E2" from="D2" to="E2" priority="-1">
        <lane id="D2E2_0" index="0" speed="13.90" length="185.60" shape="607.20,398.40 792.80,398.40"/>
    </edge>
    <edge id="D3C3" from="D3" to="C3" priority="-1">
        <lane id="D3C3_0" index="0" speed="13.90" length="185.60" shape="592.80,601.60 407.20,601.60"/>
    </edge>
    <edge id="D3D2" from="D3" to="D2" priority="-1">
        <lane id="D3D2_0" index="0" speed="13.90" length="185.60" shape="598.40,592.80 598.40,407.20"/>
    </edge>
    <edge id="D3D4" from="D3" to="D4" priority="-1">
        <lane id="D3D4_0" index="0" speed="13.90" length="185.60" shape="601.60,607.20 601.60,792.80"/>
    </edge>
    <edge id="D3E3" from="D3" to="E3" priority="-1">
        <lane id="D3E3_0" index="0" speed="13.90" length="185.60" shape="607.20,598.40 792.80,598.40"/>
    </edge>
    <edge id="D4C4" from="D4" to="C4" priority="-1">
        <lane id="D4C4_0" index="0" speed="13.90" length="185.60" shape="592.80,801.60 407.20,801.60"/>
    </edge>
    <edge id="D4D3" from="D4" to="D3" priority="-1">
        <lane id="D4D3_0" index="0" speed="13.90" length="185.60" shape="598.40,792.80 598.40,607.20"/>
    </edge>
    <edge id="D4E4" from="D4" to="E4" priority="-1">
        <lane id="D4E4_0" index="0" speed="13.90" length="189.60" shape="607.20,798.40 796.80,798.40"/>
    </edge>
    <edge id="E0D0" from="E0" to="D0" priority="-1">
        <lane id="E0D0_0" index="0" speed="13.90" length="189.60" shape="796.80,1.60 607.20,1.60"/>
    </edge>
    <edge id="E0E1" from="E0" to="E1" priority="-1">
        <lane id="E0E1_0" index="0" speed="13.90" length="189.60" shape="801.60,3.20 801.60,192.80"/>
    </edge>
    <edge id="E1D1" from="E1" to="D1" priority="-1">
        <lane id="E1D1_0" index="0" speed="13.90" length="185.60" shape="792.80,201.60 607.20,201.60"/>
    </edge>
    <edge id="E1E0" from="E1" to="E0" priority="-1">
        <lane id="E1E0_0" index="0" speed="13.90" length="189.60" shape="798.40,192.80 798.40,3.20"/>
    </edge>
    <edge id="E1E2" from="E1" to="E2" priority="-1">
        <lane id="E1E2_0" index="0" speed="13.90" length="185.60" shape="801.60,207.20 801.60,392.80"/>
    </edge>
    <edge id="E2D2" from="E2" to="D2" priority="-1">
        <lane id="E2D2_0" index="0" speed="13.90" length="185.60" shape="792.80,401.60 607.20,401.60"/>
    </edge>
    <edge id="E2E1" from="E2" to="E1" priority="-1">
        <lane id="E2E1_0" index="0" speed="13.90" length="185.60" shape="798.40,392.80 798.40,207.20"/>
    </edge>
    <edge id="E2E3" from="E2" to="E3" priority="-1">
        <lane id="E2E3_0" index="0" speed="13.90" length="185.60" shape="801.60,407.20 801.60,592.80"/>
    </edge>
    <edge id="E3D3" from="E3" to="D3" priority="-1">
        <lane id="E3D3_0" index="0" speed="13.90" length="185.60" shape="792.80,601.60 607.20,601.60"/>
    </edge>
    <edge id="E3E2" from="E3" to="E2" priority="-1">
        <lane id="E3E2_0" index="0" speed="13.90" length="185.60" shape="798.40,592.80 798.40,407.20"/>
    </edge>
    <edge id="E3E4" from="E3" to="E4" priority="-1">
        <lane id="E3E4_0" index="0" speed="13.90" length="189.60" shape="801.60,607.20 801.60,796.80"/>
    </edge>
    <edge id="E4D4" from="E4" to="D4" priority="-1">
        <lane id="E4D4_0" index="0" speed="13.90" length="189.60" shape="796.80,801.60 607.20,801.60"/>
    </edge>
    <edge id="E4E3" from="E4" to="E3" priority="-1">
        <lane id="E4E3_0" index="0" speed="13.90" length="189.60" shape="798.40,796.80 798.40,607.20"/>
    </edge>

    <tlLogic id="A1" type="static" programID="0" offset="0">
        <phase duration="27" state="GgrrGG"/>
        <phase duration="3"  state="yyrrGy"/>
        <phase duration="27" state="rrGGGr"/>
        <phase duration="3"  state="rryyGr"/>
    </tlLogic>
    <tlLogic id="A2" type="static" programID="0" offset="0">
        <phase duration="27" state="GgrrGG"/>
        <phase duration="3"  state="yyrrGy"/>
        <phase duration="27" state="rrGGGr"/>
        <phase duration="3"  state="rryyGr"/>
    </tlLogic>
    <tlLogic id="A3" type="static" programID="0" offset="0">
        <phase duration="27" state="GgrrGG"/>
        <phase duration="3"  state="yyrrGy"/>
        <phase duration="27" state="rrGGGr"/>
        <phase duration="3"  state="rryyGr"/>
    </tlLogic>
    <tlLogic id="B0" type="static" programID="0" offset="0">
        <phase duration="27" state="rrGGGg"/>
        <phase duration="3"  state="rrGyyy"/>
        <phase duration="27" state="GGGrrr"/>
        <phase duration="3"  state="yyGrrr"/>
    </tlLogic>
    <tlLogic id="B1" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="B2" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="B3" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="B4" type="static" programID="0" offset="0">
        <phase duration="27" state="GgrrGG"/>
        <phase duration="3"  state="yyrrGy"/>
        <phase duration="27" state="rrGGGr"/>
        <phase duration="3"  state="rryyGr"/>
    </tlLogic>
    <tlLogic id="C0" type="static" programID="0" offset="0">
        <phase duration="27" state="rrGGGg"/>
        <phase duration="3"  state="rrGyyy"/>
        <phase duration="27" state="GGGrrr"/>
        <phase duration="3"  state="yyGrrr"/>
    </tlLogic>
    <tlLogic id="C1" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="C2" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="C3" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="C4" type="static" programID="0" offset="0">
        <phase duration="27" state="GgrrGG"/>
        <phase duration="3"  state="yyrrGy"/>
        <phase duration="27" state="rrGGGr"/>
        <phase duration="3"  state="rryyGr"/>
    </tlLogic>
    <tlLogic id="D0" type="static" programID="0" offset="0">
        <phase duration="27" state="rrGGGg"/>
        <phase duration="3"  state="rrGyyy"/>
        <phase duration="27" state="GGGrrr"/>
        <phase duration="3"  state="yyGrrr"/>
    </tlLogic>
    <tlLogic id="D1" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="D2" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="D3" type="static" programID="0" offset="0">
        <phase duration="27" state="GGgrrrGGgrrr"/>
        <phase duration="3"  state="yyyrrryyyrrr"/>
        <phase duration="27" state="rrrGGgrrrGGg"/>
        <phase duration="3"  state="rrryyyrrryyy"/>
    </tlLogic>
    <tlLogic id="D4" type="static" programID="0" offset="0">
        <phase duration="27" state="GgrrGG"/>
        <phase duration="3"  state="yyrrGy"/>
        <phase duration="27" state="rrGGGr"/>
        <phase duration="3"  state="rryyGr"/>
    </tlLogic>
    <tlLogic id="E1" type="static" programID="0" offset="0">
        <phase duration="27" state="GGGgrr"/>
        <phase duration="3"  state="Gyyyrr"/>
        <phase duration="27" state="GrrrGG"/>
        <phase duration="3"  state="Grrryy"/>
    </tlLogic>
    <tlLogic id="E2" type="static" programID="0" offset="0">
        <phase duration="27" state="GGGgrr"/>
        <phase duration="3"  state="Gyyyrr"/>
        <phase duration="27" state="GrrrGG"/>
        <phase duration="3"  state="Grrryy"/>
    </tlLogic>
    <tlLogic id="E3" type="static" programID="0" offset="0">
        <phase duration="27" state="GGGgrr"/>
        <phase duration="3"  state="Gyyyrr"/>
        <phase duration="27" state="GrrrGG"/>
        <phase duration="3"  state="Grrryy"/>
    </tlLogic>

    <junction id="A0" type="priority" x="0.00" y="0.00" incLanes="A1A0_0 B0A0_0" intLanes=":A0_0_0 :A0_1_0" shape="-3.20,3.20 3.20,3.20 3.20,-3.20 -0.36,-2.49 -1.60,-1.60 -2.49,-0.36 -3.02,1.24">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="A1" type="traffic_light" x="0.00" y="200.00" incLanes="A2A1_0 B1A1_0 A0A1_0" intLanes=":A1_0_0 :A1_6_0 :A1_2_0 :A1_3_0 :A1_4_0 :A1_5_0" shape="-3.20,207.20 3.20,207.20 3.64,204.98 4.20,204.20 4.98,203.64 5.98,203.31 7.20,203.20 7.20,196.80 4.98,196.36 4.20,195.80 3.64,195.02 3.31,194.02 3.20,192.80 -3.20,192.80">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="110000" foes="111000" cont="1"/>
        <request index="2" response="100000" foes="100000" cont="0"/>
        <request index="3" response="100011" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="000000" foes="001110" cont="0"/>
    </junction>
    <junction id="A2" type="traffic_light" x="0.00" y="400.00" incLanes="A3A2_0 B2A2_0 A1A2_0" intLanes=":A2_0_0 :A2_6_0 :A2_2_0 :A2_3_0 :A2_4_0 :A2_5_0" shape="-3.20,407.20 3.20,407.20 3.64,404.98 4.20,404.20 4.98,403.64 5.98,403.31 7.20,403.20 7.20,396.80 4.98,396.36 4.20,395.80 3.64,395.02 3.31,394.02 3.20,392.80 -3.20,392.80">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="110000" foes="111000" cont="1"/>
        <request index="2" response="100000" foes="100000" cont="0"/>
        <request index="3" response="100011" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="000000" foes="001110" cont="0"/>
    </junction>
    <junction id="A3" type="traffic_light" x="0.00" y="600.00" incLanes="A4A3_0 B3A3_0 A2A3_0" intLanes=":A3_0_0 :A3_6_0 :A3_2_0 :A3_3_0 :A3_4_0 :A3_5_0" shape="-3.20,607.20 3.20,607.20 3.64,604.98 4.20,604.20 4.98,603.64 5.98,603.31 7.20,603.20 7.20,596.80 4.98,596.36 4.20,595.80 3.64,595.02 3.31,594.02 3.20,592.80 -3.20,592.80">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="110000" foes="111000" cont="1"/>
        <request index="2" response="100000" foes="100000" cont="0"/>
        <request index="3" response="100011" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="000000" foes="001110" cont="0"/>
    </junction>
    <junction id="A4" type="priority" x="0.00" y="800.00" incLanes="B4A4_0 A3A4_0" intLanes=":A4_0_0 :A4_1_0" shape="3.20,803.20 3.20,796.80 -3.20,796.80 -2.49,800.36 -1.60,801.60 -0.36,802.49 1.24,803.02">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="B0" type="traffic_light" x="200.00" y="0.00" incLanes="B1B0_0 C0B0_0 A0B0_0" intLanes=":B0_0_0 :B0_1_0 :B0_2_0 :B0_3_0 :B0_4_0 :B0_6_0" shape="196.80,7.20 203.20,7.20 203.64,4.98 204.20,4.20 204.98,3.64 205.98,3.31 207.20,3.20 207.20,-3.20 192.80,-3.20 192.80,3.20 195.02,3.64 195.80,4.20 196.36,4.98 196.69,5.98">
        <request index="0" response="001000" foes="001000" cont="0"/>
        <request index="1" response="111000" foes="111000" cont="0"/>
        <request index="2" response="000000" foes="100000" cont="0"/>
        <request index="3" response="000000" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="001100" foes="001110" cont="1"/>
    </junction>
    <junction id="B1" type="traffic_light" x="200.00" y="200.00" incLanes="B2B1_0 C1B1_0 B0B1_0 A1B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_12_0 :B1_3_0 :B1_4_0 :B1_13_0 :B1_6_0 :B1_7_0 :B1_14_0 :B1_9_0 :B1_10_0 :B1_15_0" shape="196.80,207.20 203.20,207.20 203.64,204.98 204.20,204.20 204.98,203.64 205.98,203.31 207.20,203.20 207.20,196.80 204.98,196.36 204.20,195.80 203.64,195.02 203.31,194.02 203.20,192.80 196.80,192.80 196.36,195.02 195.80,195.80 195.02,196.36 194.02,196.69 192.80,196.80 192.80,203.20 195.02,203.64 195.80,204.20 196.36,204.98 196.69,205.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="B2" type="traffic_light" x="200.00" y="400.00" incLanes="B3B2_0 C2B2_0 B1B2_0 A2B2_0" intLanes=":B2_0_0 :B2_1_0 :B2_12_0 :B2_3_0 :B2_4_0 :B2_13_0 :B2_6_0 :B2_7_0 :B2_14_0 :B2_9_0 :B2_10_0 :B2_15_0" shape="196.80,407.20 203.20,407.20 203.64,404.98 204.20,404.20 204.98,403.64 205.98,403.31 207.20,403.20 207.20,396.80 204.98,396.36 204.20,395.80 203.64,395.02 203.31,394.02 203.20,392.80 196.80,392.80 196.36,395.02 195.80,395.80 195.02,396.36 194.02,396.69 192.80,396.80 192.80,403.20 195.02,403.64 195.80,404.20 196.36,404.98 196.69,405.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="B3" type="traffic_light" x="200.00" y="600.00" incLanes="B4B3_0 C3B3_0 B2B3_0 A3B3_0" intLanes=":B3_0_0 :B3_1_0 :B3_12_0 :B3_3_0 :B3_4_0 :B3_13_0 :B3_6_0 :B3_7_0 :B3_14_0 :B3_9_0 :B3_10_0 :B3_15_0" shape="196.80,607.20 203.20,607.20 203.64,604.98 204.20,604.20 204.98,603.64 205.98,603.31 207.20,603.20 207.20,596.80 204.98,596.36 204.20,595.80 203.64,595.02 203.31,594.02 203.20,592.80 196.80,592.80 196.36,595.02 195.80,595.80 195.02,596.36 194.02,596.69 192.80,596.80 192.80,603.20 195.02,603.64 195.80,604.20 196.36,604.98 196.69,605.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="B4" type="traffic_light" x="200.00" y="800.00" incLanes="C4B4_0 B3B4_0 A4B4_0" intLanes=":B4_0_0 :B4_6_0 :B4_2_0 :B4_3_0 :B4_4_0 :B4_5_0" shape="207.20,803.20 207.20,796.80 204.98,796.36 204.20,795.80 203.64,795.02 203.31,794.02 203.20,792.80 196.80,792.80 196.36,795.02 195.80,795.80 195.02,796.36 194.02,796.69 192.80,796.80 192.80,803.20">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="110000" foes="111000" cont="1"/>
        <request index="2" response="100000" foes="100000" cont="0"/>
        <request index="3" response="100011" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="000000" foes="001110" cont="0"/>
    </junction>
    <junction id="C0" type="traffic_light" x="400.00" y="0.00" incLanes="C1C0_0 D0C0_0 B0C0_0" intLanes=":C0_0_0 :C0_1_0 :C0_2_0 :C0_3_0 :C0_4_0 :C0_6_0" shape="396.80,7.20 403.20,7.20 403.64,4.98 404.20,4.20 404.98,3.64 405.98,3.31 407.20,3.20 407.20,-3.20 392.80,-3.20 392.80,3.20 395.02,3.64 395.80,4.20 396.36,4.98 396.69,5.98">
        <request index="0" response="001000" foes="001000" cont="0"/>
        <request index="1" response="111000" foes="111000" cont="0"/>
        <request index="2" response="000000" foes="100000" cont="0"/>
        <request index="3" response="000000" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="001100" foes="001110" cont="1"/>
    </junction>
    <junction id="C1" type="traffic_light" x="400.00" y="200.00" incLanes="C2C1_0 D1C1_0 C0C1_0 B1C1_0" intLanes=":C1_0_0 :C1_1_0 :C1_12_0 :C1_3_0 :C1_4_0 :C1_13_0 :C1_6_0 :C1_7_0 :C1_14_0 :C1_9_0 :C1_10_0 :C1_15_0" shape="396.80,207.20 403.20,207.20 403.64,204.98 404.20,204.20 404.98,203.64 405.98,203.31 407.20,203.20 407.20,196.80 404.98,196.36 404.20,195.80 403.64,195.02 403.31,194.02 403.20,192.80 396.80,192.80 396.36,195.02 395.80,195.80 395.02,196.36 394.02,196.69 392.80,196.80 392.80,203.20 395.02,203.64 395.80,204.20 396.36,204.98 396.69,205.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="C2" type="traffic_light" x="400.00" y="400.00" incLanes="C3C2_0 D2C2_0 C1C2_0 B2C2_0" intLanes=":C2_0_0 :C2_1_0 :C2_12_0 :C2_3_0 :C2_4_0 :C2_13_0 :C2_6_0 :C2_7_0 :C2_14_0 :C2_9_0 :C2_10_0 :C2_15_0" shape="396.80,407.20 403.20,407.20 403.64,404.98 404.20,404.20 404.98,403.64 405.98,403.31 407.20,403.20 407.20,396.80 404.98,396.36 404.20,395.80 403.64,395.02 403.31,394.02 403.20,392.80 396.80,392.80 396.36,395.02 395.80,395.80 395.02,396.36 394.02,396.69 392.80,396.80 392.80,403.20 395.02,403.64 395.80,404.20 396.36,404.98 396.69,405.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="C3" type="traffic_light" x="400.00" y="600.00" incLanes="C4C3_0 D3C3_0 C2C3_0 B3C3_0" intLanes=":C3_0_0 :C3_1_0 :C3_12_0 :C3_3_0 :C3_4_0 :C3_13_0 :C3_6_0 :C3_7_0 :C3_14_0 :C3_9_0 :C3_10_0 :C3_15_0" shape="396.80,607.20 403.20,607.20 403.64,604.98 404.20,604.20 404.98,603.64 405.98,603.31 407.20,603.20 407.20,596.80 404.98,596.36 404.20,595.80 403.64,595.02 403.31,594.02 403.20,592.80 396.80,592.80 396.36,595.02 395.80,595.80 395.02,596.36 394.02,596.69 392.80,596.80 392.80,603.20 395.02,603.64 395.80,604.20 396.36,604.98 396.69,605.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="C4" type="traffic_light" x="400.00" y="800.00" incLanes="D4C4_0 C3C4_0 B4C4_0" intLanes=":C4_0_0 :C4_6_0 :C4_2_0 :C4_3_0 :C4_4_0 :C4_5_0" shape="407.20,803.20 407.20,796.80 404.98,796.36 404.20,795.80 403.64,795.02 403.31,794.02 403.20,792.80 396.80,792.80 396.36,795.02 395.80,795.80 395.02,796.36 394.02,796.69 392.80,796.80 392.80,803.20">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="110000" foes="111000" cont="1"/>
        <request index="2" response="100000" foes="100000" cont="0"/>
        <request index="3" response="100011" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="000000" foes="001110" cont="0"/>
    </junction>
    <junction id="D0" type="traffic_light" x="600.00" y="0.00" incLanes="D1D0_0 E0D0_0 C0D0_0" intLanes=":D0_0_0 :D0_1_0 :D0_2_0 :D0_3_0 :D0_4_0 :D0_6_0" shape="596.80,7.20 603.20,7.20 603.64,4.98 604.20,4.20 604.98,3.64 605.98,3.31 607.20,3.20 607.20,-3.20 592.80,-3.20 592.80,3.20 595.02,3.64 595.80,4.20 596.36,4.98 596.69,5.98">
        <request index="0" response="001000" foes="001000" cont="0"/>
        <request index="1" response="111000" foes="111000" cont="0"/>
        <request index="2" response="000000" foes="100000" cont="0"/>
        <request index="3" response="000000" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="001100" foes="001110" cont="1"/>
    </junction>
    <junction id="D1" type="traffic_light" x="600.00" y="200.00" incLanes="D2D1_0 E1D1_0 D0D1_0 C1D1_0" intLanes=":D1_0_0 :D1_1_0 :D1_12_0 :D1_3_0 :D1_4_0 :D1_13_0 :D1_6_0 :D1_7_0 :D1_14_0 :D1_9_0 :D1_10_0 :D1_15_0" shape="596.80,207.20 603.20,207.20 603.64,204.98 604.20,204.20 604.98,203.64 605.98,203.31 607.20,203.20 607.20,196.80 604.98,196.36 604.20,195.80 603.64,195.02 603.31,194.02 603.20,192.80 596.80,192.80 596.36,195.02 595.80,195.80 595.02,196.36 594.02,196.69 592.80,196.80 592.80,203.20 595.02,203.64 595.80,204.20 596.36,204.98 596.69,205.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="D2" type="traffic_light" x="600.00" y="400.00" incLanes="D3D2_0 E2D2_0 D1D2_0 C2D2_0" intLanes=":D2_0_0 :D2_1_0 :D2_12_0 :D2_3_0 :D2_4_0 :D2_13_0 :D2_6_0 :D2_7_0 :D2_14_0 :D2_9_0 :D2_10_0 :D2_15_0" shape="596.80,407.20 603.20,407.20 603.64,404.98 604.20,404.20 604.98,403.64 605.98,403.31 607.20,403.20 607.20,396.80 604.98,396.36 604.20,395.80 603.64,395.02 603.31,394.02 603.20,392.80 596.80,392.80 596.36,395.02 595.80,395.80 595.02,396.36 594.02,396.69 592.80,396.80 592.80,403.20 595.02,403.64 595.80,404.20 596.36,404.98 596.69,405.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="D3" type="traffic_light" x="600.00" y="600.00" incLanes="D4D3_0 E3D3_0 D2D3_0 C3D3_0" intLanes=":D3_0_0 :D3_1_0 :D3_12_0 :D3_3_0 :D3_4_0 :D3_13_0 :D3_6_0 :D3_7_0 :D3_14_0 :D3_9_0 :D3_10_0 :D3_15_0" shape="596.80,607.20 603.20,607.20 603.64,604.98 604.20,604.20 604.98,603.64 605.98,603.31 607.20,603.20 607.20,596.80 604.98,596.36 604.20,595.80 603.64,595.02 603.31,594.02 603.20,592.80 596.80,592.80 596.36,595.02 595.80,595.80 595.02,596.36 594.02,596.69 592.80,596.80 592.80,603.20 595.02,603.64 595.80,604.20 596.36,604.98 596.69,605.98">
        <request index="0"  response="000000000000" foes="000100010000" cont="0"/>
        <request index="1"  response="100000100000" foes="111100110000" cont="0"/>
        <request index="2"  response="100011100000" foes="110111110000" cont="1"/>
        <request index="3"  response="000010000000" foes="100010000000" cont="0"/>
        <request index="4"  response="000110000111" foes="100110000111" cont="0"/>
        <request index="5"  response="011110000110" foes="111110000110" cont="1"/>
        <request index="6"  response="000000000000" foes="010000000100" cont="0"/>
        <request index="7"  response="100000100000" foes="110000111100" cont="0"/>
        <request index="8"  response="100000100111" foes="110000110111" cont="1"/>
        <request index="9"  response="000000000010" foes="000000100010" cont="0"/>
        <request index="10" response="000111000110" foes="000111100110" cont="0"/>
        <request index="11" response="000110111110" foes="000110111110" cont="1"/>
    </junction>
    <junction id="D4" type="traffic_light" x="600.00" y="800.00" incLanes="E4D4_0 D3D4_0 C4D4_0" intLanes=":D4_0_0 :D4_6_0 :D4_2_0 :D4_3_0 :D4_4_0 :D4_5_0" shape="607.20,803.20 607.20,796.80 604.98,796.36 604.20,795.80 603.64,795.02 603.31,794.02 603.20,792.80 596.80,792.80 596.36,795.02 595.80,795.80 595.02,796.36 594.02,796.69 592.80,796.80 592.80,803.20">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="110000" foes="111000" cont="1"/>
        <request index="2" response="100000" foes="100000" cont="0"/>
        <request index="3" response="100011" foes="100011" cont="0"/>
        <request index="4" response="000000" foes="000010" cont="0"/>
        <request index="5" response="000000" foes="001110" cont="0"/>
    </junction>
    <junction id="E0" type="priority" x="800.00" y="0.00" incLanes="E1E0_0 D0E0_0" intLanes=":E0_0_0 :E0_1_0" shape="796.80,3.20 803.20,3.20 802.49,-0.36 801.60,-1.60 800.36,-2.49 798.76,-3.02 796.80,-3.20">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>
    <junction id="E1" type="traffic_light" x="800.00" y="200.00" incLanes="E2E1_0 E0E1_0 D1E1_0" intLanes=":E1_0_0 :E1_1_0 :E1_2_0 :E1_6_0 :E1_4_0 :E1_5_0" shape="796.80,207.20 803.20,207.20 803.20,192.80 796.80,192.80 796.36,195.02 795.80,195.80 795.02,196.36 794.02,196.69 792.80,196.80 792.80,203.20 795.02,203.64 795.80,204.20 796.36,204.98 796.69,205.98">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="000000" foes="111000" cont="0"/>
        <request index="2" response="000000" foes="100000" cont="0"/>
        <request index="3" response="000011" foes="100011" cont="1"/>
        <request index="4" response="000010" foes="000010" cont="0"/>
        <request index="5" response="001110" foes="001110" cont="0"/>
    </junction>
    <junction id="E2" type="traffic_light" x="800.00" y="400.00" incLanes="E3E2_0 E1E2_0 D2E2_0" intLanes=":E2_0_0 :E2_1_0 :E2_2_0 :E2_6_0 :E2_4_0 :E2_5_0" shape="796.80,407.20 803.20,407.20 803.20,392.80 796.80,392.80 796.36,395.02 795.80,395.80 795.02,396.36 794.02,396.69 792.80,396.80 792.80,403.20 795.02,403.64 795.80,404.20 796.36,404.98 796.69,405.98">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="000000" foes="111000" cont="0"/>
        <request index="2" response="000000" foes="100000" cont="0"/>
        <request index="3" response="000011" foes="100011" cont="1"/>
        <request index="4" response="000010" foes="000010" cont="0"/>
        <request index="5" response="001110" foes="001110" cont="0"/>
    </junction>
    <junction id="E3" type="traffic_light" x="800.00" y="600.00" incLanes="E4E3_0 E2E3_0 D3E3_0" intLanes=":E3_0_0 :E3_1_0 :E3_2_0 :E3_6_0 :E3_4_0 :E3_5_0" shape="796.80,607.20 803.20,607.20 803.20,592.80 796.80,592.80 796.36,595.02 795.80,595.80 795.02,596.36 794.02,596.69 792.80,596.80 792.80,603.20 795.02,603.64 795.80,604.20 796.36,604.98 796.69,605.98">
        <request index="0" response="000000" foes="001000" cont="0"/>
        <request index="1" response="000000" foes="111000" cont="0"/>
        <request index="2" response="000000" foes="100000" cont="0"/>
        <request index="3" response="000011" foes="100011" cont="1"/>
        <request index="4" response="000010" foes="000010" cont="0"/>
        <request index="5" response="001110" foes="001110" cont="0"/>
    </junction>
    <junction id="E4" type="priority" x="800.00" y="800.00" incLanes="E3E4_0 D4E4_0" intLanes=":E4_0_0 :E4_1_0" shape="803.20,796.80 796.80,796.80 796.80,803.20 800.36,802.49 801.60,801.60 802.49,800.36 803.02,798.76">
        <request index="0" response="00" foes="00" cont="0"/>
        <request index="1" response="00" foes="00" cont="0"/>
    </junction>

    <junction id=":A1_6_0" type="internal" x="-0.96" y="203.20" incLanes=":A1_1_0 A0A1_0" intLanes=":A1_3_0 :A1_4_0 :A1_5_0"/>
    <junction id=":A2_6_0" type="internal" x="-0.96" y="403.20" incLanes=":A2_1_0 A1A2_0" intLanes=":A2_3_0 :A2_4_0 :A2_5_0"/>
    <junction id=":A3_6_0" type="internal" x="-0.96" y="603.20" incLanes=":A3_1_0 A2A3_0" intLanes=":A3_3_0 :A3_4_0 :A3_5_0"/>
    <junction id=":B0_6_0" type="internal" x="196.80" y="-0.96" incLanes=":B0_5_0 C0B0_0" intLanes=":B0_1_0 :B0_2_0 :B0_3_0"/>
    <junction id=":B1_12_0" type="internal" x="199.04" y="203.20" incLanes=":B1_2_0 B0B1_0" intLanes=":B1_4_0 :B1_5_0 :B1_6_0 :B1_7_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_13_0" type="internal" x="203.20" y="200.96" incLanes=":B1_5_0 A1B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_7_0 :B1_8_0 :B1_9_0 :B1_10_0"/>
    <junction id=":B1_14_0" type="internal" x="200.96" y="196.80" incLanes=":B1_8_0 B2B1_0" intLanes=":B1_0_0 :B1_1_0 :B1_4_0 :B1_5_0 :B1_10_0 :B1_11_0"/>
    <junction id=":B1_15_0" type="internal" x="196.80" y="199.04" incLanes=":B1_11_0 C1B1_0" intLanes=":B1_1_0 :B1_2_0 :B1_3_0 :B1_4_0 :B1_7_0 :B1_8_0"/>
    <junction id=":B2_12_0" type="internal" x="199.04" y="403.20" incLanes=":B2_2_0 B1B2_0" intLanes=":B2_4_0 :B2_5_0 :B2_6_0 :B2_7_0 :B2_10_0 :B2_11_0"/>
    <junction id=":B2_13_0" type="internal" x="203.20" y="400.96" incLanes=":B2_5_0 A2B2_0" intLanes=":B2_1_0 :B2_2_0 :B2_7_0 :B2_8_0 :B2_9_0 :B2_10_0"/>
    <junction id=":B2_14_0" type="internal" x="200.96" y="396.80" incLanes=":B2_8_0 B3B2_0" intLanes=":B2_0_0 :B2_1_0 :B2_4_0 :B2_5_0 :B2_10_0 :B2_11_0"/>
    <junction id=":B2_15_0" type="internal" x="196.80" y="399.04" incLanes=":B2_11_0 C2B2_0" intLanes=":B2_1_0 :B2_2_0 :B2_3_0 :B2_4_0 :B2_7_0 :B2_8_0"/>
    <junction id=":B3_12_0" type="internal" x="199.04" y="603.20" incLanes=":B3_2_0 B2B3_0" intLanes=":B3_4_0 :B3_5_0 :B3_6_0 :B3_7_0 :B3_10_0 :B3_11_0"/>
    <junction id=":B3_13_0" type="internal" x="203.20" y="600.96" incLanes=":B3_5_0 A3B3_0" intLanes=":B3_1_0 :B3_2_0 :B3_7_0 :B3_8_0 :B3_9_0 :B3_10_0"/>
    <junction id=":B3_14_0" type="internal" x="200.96" y="596.80" incLanes=":B3_8_0 B4B3_0" intLanes=":B3_0_0 :B3_1_0 :B3_4_0 :B3_5_0 :B3_10_0 :B3_11_0"/>
    <junction id=":B3_15_0" type="internal" x="196.80" y="599.04" incLanes=":B3_11_0 C3B3_0" intLanes=":B3_1_0 :B3_2_0 :B3_3_0 :B3_4_0 :B3_7_0 :B3_8_0"/>
    <junction id=":B4_6_0" type="internal" x="203.20" y="800.96" incLanes=":B4_1_0 A4B4_0" intLanes=":B4_3_0 :B4_4_0 :B4_5_0"/>
    <junction id=":C0_6_0" type="internal" x="396.80" y="-0.96" incLanes=":C0_5_0 D0C0_0" intLanes=":C0_1_0 :C0_2_0 :C0_3_0"/>
    <junction id=":C1_12_0" type="internal" x="399.04" y="203.20" incLanes=":C1_2_0 C0C1_0" intLanes=":C1_4_0 :C1_5_0 :C1_6_0 :C1_7_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_13_0" type="internal" x="403.20" y="200.96" incLanes=":C1_5_0 B1C1_0" intLanes=":C1_1_0 :C1_2_0 :C1_7_0 :C1_8_0 :C1_9_0 :C1_10_0"/>
    <junction id=":C1_14_0" type="internal" x="400.96" y="196.80" incLanes=":C1_8_0 C2C1_0" intLanes=":C1_0_0 :C1_1_0 :C1_4_0 :C1_5_0 :C1_10_0 :C1_11_0"/>
    <junction id=":C1_15_0" type="internal" x="396.80" y="199.04" incLanes=":C1_11_0 D1C1_0" intLanes=":C1_1_0 :C1_2_0 :C1_3_0 :C1_4_0 :C1_7_0 :C1_8_0"/>
    <junction id=":C2_12_0" type="internal" x="399.04" y="403.20" incLanes=":C2_2_0 C1C2_0" intLanes=":C2_4_0 :C2_5_0 :C2_6_0 :C2_7_0 :C2_10_0 :C2_11_0"/>
    <junction id=":C2_13_0" type="internal" x="403.20" y="400.96" incLanes=":C2_5_0 B2C2_0" intLanes=":C2_1_0 :C2_2_0 :C2_7_0 :C2_8_0 :C2_9_0 :C2_10_0"/>
    <junction id=":C2_14_0" type="internal" x="400.96" y="396.80" incLanes=":C2_8_0 C3C2_0" intLanes=":C2_0_0 :C2_1_0 :C2_4_0 :C2_5_0 :C2_10_0 :C2_11_0"/>
    <junction id=":C2_15_0" type="internal" x="396.80" y="399.04" incLanes=":C2_11_0 D2C2_0" intLanes=":C2_1_0 :C2_2_0 :C2_3_0 :C2_4_0 :C2_7_0 :C2_8_0"/>
    <junction id=":C3_12_0" type="internal" x="399.04" y="603.20" incLanes=":C3_2_0 C2C3_0" intLanes=":C3_4_0 :C3_5_0 :C3_6_0 :C3_7_0 :C3_10_0 :C3_11_0"/>
    <junction id=":C3_13_0" type="internal" x="403.20" y="600.96" incLanes=":C3_5_0 B3C3_0" intLanes=":C3_1_0 :C3_2_0 :C3_7_0 :C3_8_0 :C3_9_0 :C3_10_0"/>
    <junction id=":C3_14_0" type="internal" x="400.96" y="596.80" incLanes=":C3_8_0 C4C3_0" intLanes=":C3_0_0 :C3_1_0 :C3_4_0 :C3_5_0 :C3_10_0 :C3_11_0"/>
    <junction id=":C3_15_0" type="internal" x="396.80" y="599.04" incLanes=":C3_11_0 D3C3_0" intLanes=":C3_1_0 :C3_2_0 :C3_3_0 :C3_4_0 :C3_7_0 :C3_8_0"/>
    <junction id=":C4_6_0" type="internal" x="403.20" y="800.96" incLanes=":C4_1_0 B4C4_0" intLanes=":C4_3_0 :C4_4_0 :C4_5_0"/>
    <junction id=":D0_6_0" type="internal" x="596.80" y="-0.96" incLanes=":D0_5_0 E0D0_0" intLanes=":D0_1_0 :D0_2_0 :D0_3_0"/>
    <junction id=":D1_12_0" type="internal" x="599.04" y="203.20" incLanes=":D1_2_0 D0D1_0" intLanes=":D1_4_0 :D1_5_0 :D1_6_0 :D1_7_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_13_0" type="internal" x="603.20" y="200.96" incLanes=":D1_5_0 C1D1_0" intLanes=":D1_1_0 :D1_2_0 :D1_7_0 :D1_8_0 :D1_9_0 :D1_10_0"/>
    <junction id=":D1_14_0" type="internal" x="600.96" y="196.80" incLanes=":D1_8_0 D2D1_0" intLanes=":D1_0_0 :D1_1_0 :D1_4_0 :D1_5_0 :D1_10_0 :D1_11_0"/>
    <junction id=":D1_15_0" type="internal" x="596.80" y="199.04" incLanes=":D1_11_0 E1D1_0" intLanes=":D1_1_0 :D1_2_0 :D1_3_0 :D1_4_0 :D1_7_0 :D1_8_0"/>
    <junction id=":D2_12_0" type="internal" x="599.04" y="403.20" incLanes=":D2_2_0 D1D2_0" intLanes=":D2_4_0 :D2_5_0 :D2_6_0 :D2_7_0 :D2_10_0 :D2_11_0"/>
    <junction id=":D2_13_0" type="internal" x="603.20" y="400.96" incLanes=":D2_5_0 C2D2_0" intLanes=":D2_1_0 :D2_2_0 :D2_7_0 :D2_8_0 :D2_9_0 :D2_10_0"/>
    <junction id=":D2_14_0" type="internal" x="600.96" y="396.80" incLanes=":D2_8_0 D3D2_0" intLanes=":D2_0_0 :D2_1_0 :D2_4_0 :D2_5_0 :D2_10_0 :D2_11_0"/>
    <junction id=":D2_15_0" type="internal" x="596.80" y="399.04" incLanes=":D2_11_0 E2D2_0" intLanes=":D2_1_0 :D2_2_0 :D2_3_0 :D2_4_0 :D2_7_0 :D2_8_0"/>
    <junction id=":D3_12_0" type="internal" x="599.04" y="603.20" incLanes=":D3_2_0 D2D3_0" intLanes=":D3_4_0 :D3_5_0 :D3_6_0 :D3_7_0 :D3_10_0 :D3_11_0"/>
    <junction id=":D3_13_0" type="internal" x="603.20" y="600.96" incLanes=":D3_5_0 C3D3_0" intLanes=":D3_1_0 :D3_2_0 :D3_7_0 :D3_8_0 :D3_9_0 :D3_10_0"/>
    <junction id=":D3_14_0" type="internal" x="600.96" y="596.80" incLanes=":D3_8_0 D4D3_0" intLanes=":D3_0_0 :D3_1_0 :D3_4_0 :D3_5_0 :D3_10_0 :D3_11_0"/>
    <junction id=":D3_15_0" type="internal" x="596.80" y="599.04" incLanes=":D3_11_0 E3D3_0" intLanes=":D3_1_0 :D3_2_0 :D3_3_0 :D3_4_0 :D3_7_0 :D3_8_0"/>
    <junction id=":D4_6_0" type="internal" x="603.20" y="800.96" incLanes=":D4_1_0 C4D4_0" intLanes=":D4_3_0 :D4_4_0 :D4_5_0"/>
    <junction id=":E1_6_0" type="internal" x="800.96" y="196.80" incLanes=":E1_3_0 E2E1_0" intLanes=":E1_0_0 :E1_1_0 :E1_5_0"/>
    <junction id=":E2_6_0" type="internal" x="800.96" y="396.80" incLanes=":E2_3_0 E3E2_0" intLanes=":E2_0_0 :E2_1_0 :E2_5_0"/>
    <junction id=":E3_6_0" type="internal" x="800.96" y="596.80" incLanes=":E3_3_0 E4E3_0" intLanes=":E3_0_0 :E3_1_0 :E3_5_0"/>

    <connection from="A0A1" to="A1B1" fromLane="0" toLane="0" via=":A1_4_0" tl="A1" linkIndex="4" dir="r" state="O"/>
    <connection from="A0A1" to="A1A2" fromLane="0" toLane="0" via=":A1_5_0" tl="A1" linkIndex="5" dir="s" state="O"/>
    <connection from="A0B0" to="B0C0" fromLane="0" toLane="0" via=":B0_4_0" tl="B0" linkIndex="4" dir="s" state="O"/>
    <connection from="A0B0" to="B0B1" fromLane="0" toLane="0" via=":B0_5_0" tl="B0" linkIndex="5" dir="l" state="o"/>
    <connection from="A1A0" to="A0B0" fromLane="0" toLane="0" via=":A0_0_0" dir="l" state="M"/>
    <connection from="A1A2" to="A2B2" fromLane="0" toLane="0" via=":A2_4_0" tl="A2" linkIndex="4" dir="r" state="O"/>
    <connection from="A1A2" to="A2A3" fromLane="0" toLane="0" via=":A2_5_0" tl="A2" linkIndex="5" dir="s" state="O"/>
    <connection from="A1B1" to="B1B0" fromLane="0" toLane="0" via=":B1_9_0" tl="B1" linkIndex="9" dir="r" state="o"/>
    <connection from="A1B1" to="B1C1" fromLane="0" toLane="0" via=":B1_10_0" tl="B1" linkIndex="10" dir="s" state="o"/>
    <connection from="A1B1" to="B1B2" fromLane="0" toLane="0" via=":B1_11_0" tl="B1" linkIndex="11" dir="l" state="o"/>
    <connection from="A2A1" to="A1A0" fromLane="0" toLane="0" via=":A1_0_0" tl="A1" linkIndex="0" dir="s" state="O"/>
    <connection from="A2A1" to="A1B1" fromLane="0" toLane="0" via=":A1_1_0" tl="A1" linkIndex="1" dir="l" state="o"/>
    <connection from="A2A3" to="A3B3" fromLane="0" toLane="0" via=":A3_4_0" tl="A3" linkIndex="4" dir="r" state="O"/>
    <connection from="A2A3" to="A3A4" fromLane="0" toLane="0" via=":A3_5_0" tl="A3" linkIndex="5" dir="s" state="O"/>
    <connection from="A2B2" to="B2B1" fromLane="0" toLane="0" via=":B2_9_0" tl="B2" linkIndex="9" dir="r" state="o"/>
    <connection from="A2B2" to="B2C2" fromLane="0" toLane="0" via=":B2_10_0" tl="B2" linkIndex="10" dir="s" state="o"/>
    <connection from="A2B2" to="B2B3" fromLane="0" toLane="0" via=":B2_11_0" tl="B2" linkIndex="11" dir="l" state="o"/>
    <connection from="A3A2" to="A2A1" fromLane="0" toLane="0" via=":A2_0_0" tl="A2" linkIndex="0" dir="s" state="O"/>
    <connection from="A3A2" to="A2B2" fromLane="0" toLane="0" via=":A2_1_0" tl="A2" linkIndex="1" dir="l" state="o"/>
    <connection from="A3A4" to="A4B4" fromLane="0" toLane="0" via=":A4_1_0" dir="r" state="M"/>
    <connection from="A3B3" to="B3B2" fromLane="0" toLane="0" via=":B3_9_0" tl="B3" linkIndex="9" dir="r" state="o"/>
    <connection from="A3B3" to="B3C3" fromLane="0" toLane="0" via=":B3_10_0" tl="B3" linkIndex="10" dir="s" state="o"/>
    <connection from="A3B3" to="B3B4" fromLane="0" toLane="0" via=":B3_11_0" tl="B3" linkIndex="11" dir="l" state="o"/>
    <connection from="A4A3" to="A3A2" fromLane="0" toLane="0" via=":A3_0_0" tl="A3" linkIndex="0" dir="s" state="O"/>
    <connection from="A4A3" to="A3B3" fromLane="0" toLane="0" via=":A3_1_0" tl="A3" linkIndex="1" dir="l" state="o"/>
    <connection from="A4B4" to="B4B3" fromLane="0" toLane="0" via=":B4_4_0" tl="B4" linkIndex="4" dir="r" state="O"/>
    <connection from="A4B4" to="B4C4" fromLane="0" toLane="0" via=":B4_5_0" tl="B4" linkIndex="5" dir="s" state="O"/>
    <connection from="B0A0" to="A0A1" fromLane="0" toLane="0" via=":A0_1_0" dir="r" state="M"/>
    <connection from="B0B1" to="B1C1" fromLane="0" toLane="0" via=":B1_6_0" tl="B1" linkIndex="6" dir="r" state="O"/>
    <connection from="B0B1" to="B1B2" fromLane="0" toLane="0" via=":B1_7_0" tl="B1" linkIndex="7" dir="s" state="O"/>
    <connection from="B0B1" to="B1A1" fromLane="0" toLane="0" via=":B1_8_0" tl="B1" linkIndex="8" dir="l" state="o"/>
    <connection from="B0C0" to="C0D0" fromLane="0" toLane="0" via=":C0_4_0" tl="C0" linkIndex="4" dir="s" state="O"/>
    <connection from="B0C0" to="C0C1" fromLane="0" toLane="0" via=":C0_5_0" tl="C0" linkIndex="5" dir="l" state="o"/>
    <connection from="B1A1" to="A1A2" fromLane="0" toLane="0" via=":A1_2_0" tl="A1" linkIndex="2" dir="r" state="o"/>
    <connection from="B1A1" to="A1A0" fromLane="0" toLane="0" via=":A1_3_0" tl="A1" linkIndex="3" dir="l" state="o"/>
    <connection from="B1B0" to="B0A0" fromLane="0" toLane="0" via=":B0_0_0" tl="B0" linkIndex="0" dir="r" state="o"/>
    <connection from="B1B0" to="B0C0" fromLane="0" toLane="0" via=":B0_1_0" tl="B0" linkIndex="1" dir="l" state="o"/>
    <connection from="B1B2" to="B2C2" fromLane="0" toLane="0" via=":B2_6_0" tl="B2" linkIndex="6" dir="r" state="O"/>
    <connection from="B1B2" to="B2B3" fromLane="0" toLane="0" via=":B2_7_0" tl="B2" linkIndex="7" dir="s" state="O"/>
    <connection from="B1B2" to="B2A2" fromLane="0" toLane="0" via=":B2_8_0" tl="B2" linkIndex="8" dir="l" state="o"/>
    <connection from="B1C1" to="C1C0" fromLane="0" toLane="0" via=":C1_9_0" tl="C1" linkIndex="9" dir="r" state="o"/>
    <connection from="B1C1" to="C1D1" fromLane="0" toLane="0" via=":C1_10_0" tl="C1" linkIndex="10" dir="s" state="o"/>
    <connection from="B1C1" to="C1C2" fromLane="0" toLane="0" via=":C1_11_0" tl="C1" linkIndex="11" dir="l" state="o"/>
    <connection from="B2A2" to="A2A3" fromLane="0" toLane="0" via=":A2_2_0" tl="A2" linkIndex="2" dir="r" state="o"/>
    <connection from="B2A2" to="A2A1" fromLane="0" toLane="0" via=":A2_3_0" tl="A2" linkIndex="3" dir="l" state="o"/>
    <connection from="B2B1" to="B1A1" fromLane="0" toLane="0" via=":B1_0_0" tl="B1" linkIndex="0" dir="r" state="O"/>
    <connection from="B2B1" to="B1B0" fromLane="0" toLane="0" via=":B1_1_0" tl="B1" linkIndex="1" dir="s" state="O"/>
    <connection from="B2B1" to="B1C1" fromLane="0" toLane="0" via=":B1_2_0" tl="B1" linkIndex="2" dir="l" state="o"/>
    <connection from="B2B3" to="B3C3" fromLane="0" toLane="0" via=":B3_6_0" tl="B3" linkIndex="6" dir="r" state="O"/>
    <connection from="B2B3" to="B3B4" fromLane="0" toLane="0" via=":B3_7_0" tl="B3" linkIndex="7" dir="s" state="O"/>
    <connection from="B2B3" to="B3A3" fromLane="0" toLane="0" via=":B3_8_0" tl="B3" linkIndex="8" dir="l" state="o"/>
    <connection from="B2C2" to="C2C1" fromLane="0" toLane="0" via=":C2_9_0" tl="C2" linkIndex="9" dir="r" state="o"/>
    <connection from="B2C2" to="C2D2" fromLane="0" toLane="0" via=":C2_10_0" tl="C2" linkIndex="10" dir="s" state="o"/>
    <connection from="B2C2" to="C2C3" fromLane="0" toLane="0" via=":C2_11_0" tl="C2" linkIndex="11" dir="l" state="o"/>
    <connection from="B3A3" to="A3A4" fromLane="0" toLane="0" via=":A3_2_0" tl="A3" linkIndex="2" dir="r" state="o"/>
    <connection from="B3A3" to="A3A2" fromLane="0" toLane="0" via=":A3_3_0" tl="A3" linkIndex="3" dir="l" state="o"/>
    <connection from="B3B2" to="B2A2" fromLane="0" toLane="0" via=":B2_0_0" tl="B2" linkIndex="0" dir="r" state="O"/>
    <connection from="B3B2" to="B2B1" fromLane="0" toLane="0" via=":B2_1_0" tl="B2" linkIndex="1" dir="s" state="O"/>
    <connection from="B3B2" to="B2C2" fromLane="0" toLane="0" via=":B2_2_0" tl="B2" linkIndex="2" dir="l" state="o"/>
    <connection from="B3B4" to="B4C4" fromLane="0" toLane="0" via=":B4_2_0" tl="B4" linkIndex="2" dir="r" state="o"/>
    <connection from="B3B4" to="B4A4" fromLane="0" toLane="0" via=":B4_3_0" tl="B4" linkIndex="3" dir="l" state="o"/>
    <connection from="B3C3" to="C3C2" fromLane="0" toLane="0" via=":C3_9_0" tl="C3" linkIndex="9" dir="r" state="o"/>
    <connection from="B3C3" to="C3D3" fromLane="0" toLane="0" via=":C3_10_0" tl="C3" linkIndex="10" dir="s" state="o"/>
    <connection from="B3C3" to="C3C4" fromLane="0" toLane="0" via=":C3_11_0" tl="C3" linkIndex="11" dir="l" state="o"/>
    <connection from="B4A4" to="A4A3" fromLane="0" toLane="0" via=":A4_0_0" dir="l" state="M"/>
    <connection from="B4B3" to="B3A3" fromLane="0" toLane="0" via=":B3_0_0" tl="B3" linkIndex="0" dir="r" state="O"/>
    <connection from="B4B3" to="B3B2" fromLane="0" toLane="0" via=":B3_1_0" tl="B3" linkIndex="1" dir="s" state="O"/>
    <connection from="B4B3" to="B3C3" fromLane="0" toLane="0" via=":B3_2_0" tl="B3" linkIndex="2" dir="l" state="o"/>
    <connection from="B4C4" to="C4C3" fromLane="0" toLane="0" via=":C4_4_0" tl="C4" linkIndex="4" dir="r" state="O"/>
    <connection from="B4C4" to="C4D4" fromLane="0" toLane="0" via=":C4_5_0" tl="C4" linkIndex="5" dir="s" state="O"/>
    <connection from="C0B0" to="B0B1" fromLane="0" toLane="0" via=":B0_2_0" tl="B0" linkIndex="2" dir="r" state="O"/>
    <connection from="C0B0" to="B0A0" fromLane="0" toLane="0" via=":B0_3_0" tl="B0" linkIndex="3" dir="s" state="O"/>
    <connection from="C0C1" to="C1D1" fromLane="0" toLane="0" via=":C1_6_0" tl="C1" linkIndex="6" dir="r" state="O"/>
    <connection from="C0C1" to="C1C2" fromLane="0" toLane="0" via=":C1_7_0" tl="C1" linkIndex="7" dir="s" state="O"/>
    <connection from="C0C1" to="C1B1" fromLane="0" toLane="0" via=":C1_8_0" tl="C1" linkIndex="8" dir="l" state="o"/>
    <connection from="C0D0" to="D0E0" fromLane="0" toLane="0" via=":D0_4_0" tl="D0" linkIndex="4" dir="s" state="O"/>
    <connection from="C0D0" to="D0D1" fromLane="0" toLane="0" via=":D0_5_0" tl="D0" linkIndex="5" dir="l" state="o"/>
    <connection from="C1B1" to="B1B2" fromLane="0" toLane="0" via=":B1_3_0" tl="B1" linkIndex="3" dir="r" state="o"/>
    <connection from="C1B1" to="B1A1" fromLane="0" toLane="0" via=":B1_4_0" tl="B1" linkIndex="4" dir="s" state="o"/>
    <connection from="C1B1" to="B1B0" fromLane="0" toLane="0" via=":B1_5_0" tl="B1" linkIndex="5" dir="l" state="o"/>
    <connection from="C1C0" to="C0B0" fromLane="0" toLane="0" via=":C0_0_0" tl="C0" linkIndex="0" dir="r" state="o"/>
    <connection from="C1C0" to="C0D0" fromLane="0" toLane="0" via=":C0_1_0" tl="C0" linkIndex="1" dir="l" state="o"/>
    <connection from="C1C2" to="C2D2" fromLane="0" toLane="0" via=":C2_6_0" tl="C2" linkIndex="6" dir="r" state="O"/>
    <connection from="C1C2" to="C2C3" fromLane="0" toLane="0" via=":C2_7_0" tl="C2" linkIndex="7" dir="s" state="O"/>
    <connection from="C1C2" to="C2B2" fromLane="0" toLane="0" via=":C2_8_0" tl="C2" linkIndex="8" dir="l" state="o"/>
    <connection from="C1D1" to="D1D0" fromLane="0" toLane="0" via=":D1_9_0" tl="D1" linkIndex="9" dir="r" state="o"/>
    <connection from="C1D1" to="D1E1" fromLane="0" toLane="0" via=":D1_10_0" tl="D1" linkIndex="10" dir="s" state="o"/>
    <connection from="C1D1" to="D1D2" fromLane="0" toLane="0" via=":D1_11_0" tl="D1" linkIndex="11" dir="l" state="o"/>
    <connection from="C2B2" to="B2B3" fromLane="0" toLane="0" via=":B2_3_0" tl="B2" linkIndex="3" dir="r" state="o"/>
    <connection from="C2B2" to="B2A2" fromLane="0" toLane="0" via=":B2_4_0" tl="B2" linkIndex="4" dir="s" state="o"/>
    <connection from="C2B2" to="B2B1" fromLane="0" toLane="0" via=":B2_5_0" tl="B2" linkIndex="5" dir="l" state="o"/>
    <connection from="C2C1" to="C1B1" fromLane="0" toLane="0" via=":C1_0_0" tl="C1" linkIndex="0" dir="r" state="O"/>
    <connection from="C2C1" to="C1C0" fromLane="0" toLane="0" via=":C1_1_0" tl="C1" linkIndex="1" dir="s" state="O"/>
    <connection from="C2C1" to="C1D1" fromLane="0" toLane="0" via=":C1_2_0" tl="C1" linkIndex="2" dir="l" state="o"/>
    <connection from="C2C3" to="C3D3" fromLane="0" toLane="0" via=":C3_6_0" tl="C3" linkIndex="6" dir="r" state="O"/>
    <connection from="C2C3" to="C3C4" fromLane="0" toLane="0" via=":C3_7_0" tl="C3" linkIndex="7" dir="s" state="O"/>
    <connection from="C2C3" to="C3B3" fromLane="0" toLane="0" via=":C3_8_0" tl="C3" linkIndex="8" dir="l" state="o"/>
    <connection from="C2D2" to="D2D1" fromLane="0" toLane="0" via=":D2_9_0" tl="D2" linkIndex="9" dir="r" state="o"/>
    <connection from="C2D2" to="D2E2" fromLane="0" toLane="0" via=":D2_10_0" tl="D2" linkIndex="10" dir="s" state="o"/>
    <connection from="C2D2" to="D2D3" fromLane="0" toLane="0" via=":D2_11_0" tl="D2" linkIndex="11" dir="l" state="o"/>
    <connection from="C3B3" to="B3B4" fromLane="0" toLane="0" via=":B3_3_0" tl="B3" linkIndex="3" dir="r" state="o"/>
    <connection from="C3B3" to="B3A3" fromLane="0" toLane="0" via=":B3_4_0" tl="B3" linkIndex="4" dir="s" state="o"/>
    <connection from="C3B3" to="B3B2" fromLane="0" toLane="0" via=":B3_5_0" tl="B3" linkIndex="5" dir="l" state="o"/>
    <connection from="C3C2" to="C2B2" fromLane="0" toLane="0" via=":C2_0_0" tl="C2" linkIndex="0" dir="r" state="O"/>
    <connection from="C3C2" to="C2C1" fromLane="0" toLane="0" via=":C2_1_0" tl="C2" linkIndex="1" dir="s" state="O"/>
    <connection from="C3C2" to="C2D2" fromLane="0" toLane="0" via=":C2_2_0" tl="C2" linkIndex="2" dir="l" state="o"/>
    <connection from="C3C4" to="C4D4" fromLane="0" toLane="0" via=":C4_2_0" tl="C4" linkIndex="2" dir="r" state="o"/>
    <connection from="C3C4" to="C4B4" fromLane="0" toLane="0" via=":C4_3_0" tl="C4" linkIndex="3" dir="l" state="o"/>
    <connection from="C3D3" to="D3D2" fromLane="0" toLane="0" via=":D3_9_0" tl="D3" linkIndex="9" dir="r" state="o"/>
    <connection from="C3D3" to="D3E3" fromLane="0" toLane="0" via=":D3_10_0" tl="D3" linkIndex="10" dir="s" state="o"/>
    <connection from="C3D3" to="D3D4" fromLane="0" toLane="0" via=":D3_11_0" tl="D3" linkIndex="11" dir="l" state="o"/>
    <connection from="C4B4" to="B4A4" fromLane="0" toLane="0" via=":B4_0_0" tl="B4" linkIndex="0" dir="s" state="O"/>
    <connection from="C4B4" to="B4B3" fromLane="0" toLane="0" via=":B4_1_0" tl="B4" linkIndex="1" dir="l" state="o"/>
    <connection from="C4C3" to="C3B3" fromLane="0" toLane="0" via=":C3_0_0" tl="C3" linkIndex="0" dir="r" state="O"/>
    <connection from="C4C3" to="C3C2" fromLane="0" toLane="0" via=":C3_1_0" tl="C3" linkIndex="1" dir="s" state="O"/>
    <connection from="C4C3" to="C3D3" fromLane="0" toLane="0" via=":C3_2_0" tl="C3" linkIndex="2" dir="l" state="o"/>
    <connection from="C4D4" to="D4D3" fromLane="0" toLane="0" via=":D4_4_0" tl="D4" linkIndex="4" dir="r" state="O"/>
    <connection from="C4D4" to="D4E4" fromLane="0" toLane="0" via=":D4_5_0" tl="D4" linkIndex="5" dir="s" state="O"/>
    <connection from="D0C0" to="C0C1" fromLane="0" toLane="0" via=":C0_2_0" tl="C0" linkIndex="2" dir="r" state="O"/>
    <connection from="D0C0" to="C0B0" fromLane="0" toLane="0" via=":C0_3_0" tl="C0" linkIndex="3" dir="s" state="O"/>
    <connection from="D0D1" to="D1E1" fromLane="0" toLane="0" via=":D1_6_0" tl="D1" linkIndex="6" dir="r" state="O"/>
    <connection from="D0D1" to="D1D2" fromLane="0" toLane="0" via=":D1_7_0" tl="D1" linkIndex="7" dir="s" state="O"/>
    <connection from="D0D1" to="D1C1" fromLane="0" toLane="0" via=":D1_8_0" tl="D1" linkIndex="8" dir="l" state="o"/>
    <connection from="D0E0" to="E0E1" fromLane="0" toLane="0" via=":E0_1_0" dir="l" state="M"/>
    <connection from="D1C1" to="C1C2" fromLane="0" toLane="0" via=":C1_3_0" tl="C1" linkIndex="3" dir="r" state="o"/>
    <connection from="D1C1" to="C1B1" fromLane="0" toLane="0" via=":C1_4_0" tl="C1" linkIndex="4" dir="s" state="o"/>
    <connection from="D1C1" to="C1C0" fromLane="0" toLane="0" via=":C1_5_0" tl="C1" linkIndex="5" dir="l" state="o"/>
    <connection from="D1D0" to="D0C0" fromLane="0" toLane="0" via=":D0_0_0" tl="D0" linkIndex="0" dir="r" state="o"/>
    <connection from="D1D0" to="D0E0" fromLane="0" toLane="0" via=":D0_1_0" tl="D0" linkIndex="1" dir="l" state="o"/>
    <connection from="D1D2" to="D2E2" fromLane="0" toLane="0" via=":D2_6_0" tl="D2" linkIndex="6" dir="r" state="O"/>
    <connection from="D1D2" to="D2D3" fromLane="0" toLane="0" via=":D2_7_0" tl="D2" linkIndex="7" dir="s" state="O"/>
    <connection from="D1D2" to="D2C2" fromLane="0" toLane="0" via=":D2_8_0" tl="D2" linkIndex="8" dir="l" state="o"/>
    <connection from="D1E1" to="E1E0" fromLane="0" toLane="0" via=":E1_4_0" tl="E1" linkIndex="4" dir="r" state="o"/>
    <connection from="D1E1" to="E1E2" fromLane="0" toLane="0" via=":E1_5_0" tl="E1" linkIndex="5" dir="l" state="o"/>
    <connection from="D2C2" to="C2C3" fromLane="0" toLane="0" via=":C2_3_0" tl="C2" linkIndex="3" dir="r" state="o"/>
    <connection from="D2C2" to="C2B2" fromLane="0" toLane="0" via=":C2_4_0" tl="C2" linkIndex="4" dir="s" state="o"/>
    <connection from="D2C2" to="C2C1" fromLane="0" toLane="0" via=":C2_5_0" tl="C2" linkIndex="5" dir="l" state="o"/>
    <connection from="D2D1" to="D1C1" fromLane="0" toLane="0" via=":D1_0_0" tl="D1" linkIndex="0" dir="r" state="O"/>
    <connection from="D2D1" to="D1D0" fromLane="0" toLane="0" via=":D1_1_0" tl="D1" linkIndex="1" dir="s" state="O"/>
    <connection from="D2D1" to="D1E1" fromLane="0" toLane="0" via=":D1_2_0" tl="D1" linkIndex="2" dir="l" state="o"/>
    <connection from="D2D3" to="D3E3" fromLane="0" toLane="0" via=":D3_6_0" tl="D3" linkIndex="6" dir="r" state="O"/>
    <connection from="D2D3" to="D3D4" fromLane="0" toLane="0" via=":D3_7_0" tl="D3" linkIndex="7" dir="s" state="O"/>
    <connection from="D2D3" to="D3C3" fromLane="0" toLane="0" via=":D3_8_0" tl="D3" linkIndex="8" dir="l" state="o"/>
    <connection from="D2E2" to="E2E1" fromLane="0" toLane="0" via=":E2_4_0" tl="E2" linkIndex="4" dir="r" state="o"/>
    <connection from="D2E2" to="E2E3" fromLane="0" toLane="0" via=":E2_5_0" tl="E2" linkIndex="5" dir="l" state="o"/>
    <connection from="D3C3" to="C3C4" fromLane="0" toLane="0" via=":C3_3_0" tl="C3" linkIndex="3" dir="r" state="o"/>
    <connection from="D3C3" to="C3B3" fromLane="0" toLane="0" via=":C3_4_0" tl="C3" linkIndex="4" dir="s" state="o"/>
    <connection from="D3C3" to="C3C2" fromLane="0" toLane="0" via=":C3_5_0" tl="C3" linkIndex="5" dir="l" state="o"/>
    <connection from="D3D2" to="D2C2" fromLane="0" toLane="0" via=":D2_0_0" tl="D2" linkIndex="0" dir="r" state="O"/>
    <connection from="D3D2" to="D2D1" fromLane="0" toLane="0" via=":D2_1_0" tl="D2" linkIndex="1" dir="s" state="O"/>
    <connection from="D3D2" to="D2E2" fromLane="0" toLane="0" via=":D2_2_0" tl="D2" linkIndex="2" dir="l" state="o"/>
    <connection from="D3D4" to="D4E4" fromLane="0" toLane="0" via=":D4_2_0" tl="D4" linkIndex="2" dir="r" state="o"/>
    <connection from="D3D4" to="D4C4" fromLane="0" toLane="0" via=":D4_3_0" tl="D4" linkIndex="3" dir="l" state="o"/>
    <connection from="D3E3" to="E3E2" fromLane="0" toLane="0" via=":E3_4_0" tl="E3" linkIndex="4" dir="r" state="o"/>
    <connection from="D3E3" to="E3E4" fromLane="0" toLane="0" via=":E3_5_0" tl="E3" linkIndex="5" dir="l" state="o"/>
    <connection from="D4C4" to="C4B4" fromLane="0" toLane="0" via=":C4_0_0" tl="C4" linkIndex="0" dir="s" state="O"/>
    <connection from="D4C4" to="C4C3" fromLane="0" toLane="0" via=":C4_1_0" tl="C4" linkIndex="1" dir="l" state="o"/>
    <connection from="D4D3" to="D3C3" fromLane="0" toLane="0" via=":D3_0_0" tl="D3" linkIndex="0" dir="r" state="O"/>
    <connection from="D4D3" to="D3D2" fromLane="0" toLane="0" via=":D3_1_0" tl="D3" linkIndex="1" dir="s" state="O"/>
    <connection from="D4D3" to="D3E3" fromLane="0" toLane="0" via=":D3_2_0" tl="D3" linkIndex="2" dir="l" state="o"/>
    <connection from="D4E4" to="E4E3" fromLane="0" toLane="0" via=":E4_1_0" dir="r" state="M"/>
    <connection from="E0D0" to="D0D1" fromLane="0" toLane="0" via=":D0_2_0" tl="D0" linkIndex="2" dir="r" state="O"/>
    <connection from="E0D0" to="D0C0" fromLane="0" toLane="0" via=":D0_3_0" tl="D0" linkIndex="3" dir="s" state="O"/>
    <connection from="E0E1" to="E1E2" fromLane="0" toLane="0" via=":E1_2_0" tl="E1" linkIndex="2" dir="s" state="O"/>
    <connection from="E0E1" to="E1D1" fromLane="0" toLane="0" via=":E1_3_0" tl="E1" linkIndex="3" dir="l" state="o"/>
    <connection from="E1D1" to="D1D2" fromLane="0" toLane="0" via=":D1_3_0" tl="D1" linkIndex="3" dir="r" state="o"/>
    <connection from="E1D1" to="D1C1" fromLane="0" toLane="0" via=":D1_4_0" tl="D1" linkIndex="4" dir="s" state="o"/>
    <connection from="E1D1" to="D1D0" fromLane="0" toLane="0" via=":D1_5_0" tl="D1" linkIndex="5" dir="l" state="o"/>
    <connection from="E1E0" to="E0D0" fromLane="0" toLane="0" via=":E0_0_0" dir="r" state="M"/>
    <connection from="E1E2" to="E2E3" fromLane="0" toLane="0" via=":E2_2_0" tl="E2" linkIndex="2" dir="s" state="O"/>
    <connection from="E1E2" to="E2D2" fromLane="0" toLane="0" via=":E2_3_0" tl="E2" linkIndex="3" dir="l" state="o"/>
    <connection from="E2D2" to="D2D3" fromLane="0" toLane="0" via=":D2_3_0" tl="D2" linkIndex="3" dir="r" state="o"/>
    <connection from="E2D2" to="D2C2" fromLane="0" toLane="0" via=":D2_4_0" tl="D2" linkIndex="4" dir="s" state="o"/>
    <connection from="E2D2" to="D2D1" fromLane="0" toLane="0" via=":D2_5_0" tl="D2" linkIndex="5" dir="l" state="o"/>
    <connection from="E2E1" to="E1D1" fromLane="0" toLane="0" via=":E1_0_0" tl="E1" linkIndex="0" dir="r" state="O"/>
    <connection from="E2E1" to="E1E0" fromLane="0" toLane="0" via=":E1_1_0" tl="E1" linkIndex="1" dir="s" state="O"/>
    <connection from="E2E3" to="E3E4" fromLane="0" toLane="0" via=":E3_2_0" tl="E3" linkIndex="2" dir="s" state="O"/>
    <connection from="E2E3" to="E3D3" fromLane="0" toLane="0" via=":E3_3_0" tl="E3" linkIndex="3" dir="l" state="o"/>
    <connection from="E3D3" to="D3D4" fromLane="0" toLane="0" via=":D3_3_0" tl="D3" linkIndex="3" dir="r" state="o"/>
    <connection from="E3D3" to="D3C3" fromLane="0" toLane="0" via=":D3_4_0" tl="D3" linkIndex="4" dir="s" state="o"/>
    <connection from="E3D3" to="D3D2" fromLane="0" toLane="0" via=":D3_5_0" tl="D3" linkIndex="5" dir="l" state="o"/>
    <connection from="E3E2" to="E2D2" fromLane="0" toLane="0" via=":E2_0_0" tl="E2" linkIndex="0" dir="r" state="O"/>
    <connection from="E3E2" to="E2E1" fromLane="0" toLane="0" via=":E2_1_0" tl="E2" linkIndex="1" dir="s" state="O"/>
    <connection from="E3E4" to="E4D4" fromLane="0" toLane="0" via=":E4_0_0" dir="l" state="M"/>
    <connection from="E4D4" to="D4C4" fromLane="0" toLane="0" via=":D4_0_0" tl="D4" linkIndex="0" dir="s" state="O"/>
    <connection from="E4D4" to="D4D3" fromLane="0" toLane="0" via=":D4_1_0" tl="D4" linkIndex="1" dir="l" state="o"/>
    <connection from="E4E3" to="E3D3" fromLane="0" toLane="0" via=":E3_0_0" tl="E3" linkIndex="0" dir="r" state="O"/>
    <connection from="E4E3" to="E3E2" fromLane="0" toLane="0" via=":E3_1_0" tl="E3" linkIndex="1" dir="s" state="O"/>

    <connection from=":A0_0" to="A0B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A0_1" to="A0A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_0" to="A1A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A1_1" to="A1B1" fromLane="0" toLane="0" via=":A1_6_0" dir="l" state="m"/>
    <connection from=":A1_6" to="A1B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_2" to="A1A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_3" to="A1A0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A1_4" to="A1B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A1_5" to="A1A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_0" to="A2A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A2_1" to="A2B2" fromLane="0" toLane="0" via=":A2_6_0" dir="l" state="m"/>
    <connection from=":A2_6" to="A2B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A2_2" to="A2A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_3" to="A2A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A2_4" to="A2B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A2_5" to="A2A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_0" to="A3A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A3_1" to="A3B3" fromLane="0" toLane="0" via=":A3_6_0" dir="l" state="m"/>
    <connection from=":A3_6" to="A3B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A3_2" to="A3A4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_3" to="A3A2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A3_4" to="A3B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":A3_5" to="A3A4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":A4_0" to="A4A3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":A4_1" to="A4B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_0" to="B0A0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_1" to="B0C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B0_2" to="B0B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B0_3" to="B0A0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_4" to="B0C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B0_5" to="B0B1" fromLane="0" toLane="0" via=":B0_6_0" dir="l" state="m"/>
    <connection from=":B0_6" to="B0B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_0" to="B1A1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_1" to="B1B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_2" to="B1C1" fromLane="0" toLane="0" via=":B1_12_0" dir="l" state="m"/>
    <connection from=":B1_12" to="B1C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_3" to="B1B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_4" to="B1A1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_5" to="B1B0" fromLane="0" toLane="0" via=":B1_13_0" dir="l" state="m"/>
    <connection from=":B1_13" to="B1B0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_6" to="B1C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_7" to="B1B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_8" to="B1A1" fromLane="0" toLane="0" via=":B1_14_0" dir="l" state="m"/>
    <connection from=":B1_14" to="B1A1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B1_9" to="B1B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B1_10" to="B1C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B1_11" to="B1B2" fromLane="0" toLane="0" via=":B1_15_0" dir="l" state="m"/>
    <connection from=":B1_15" to="B1B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_0" to="B2A2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_1" to="B2B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_2" to="B2C2" fromLane="0" toLane="0" via=":B2_12_0" dir="l" state="m"/>
    <connection from=":B2_12" to="B2C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_3" to="B2B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_4" to="B2A2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_5" to="B2B1" fromLane="0" toLane="0" via=":B2_13_0" dir="l" state="m"/>
    <connection from=":B2_13" to="B2B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_6" to="B2C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_7" to="B2B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_8" to="B2A2" fromLane="0" toLane="0" via=":B2_14_0" dir="l" state="m"/>
    <connection from=":B2_14" to="B2A2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B2_9" to="B2B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B2_10" to="B2C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B2_11" to="B2B3" fromLane="0" toLane="0" via=":B2_15_0" dir="l" state="m"/>
    <connection from=":B2_15" to="B2B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_0" to="B3A3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_1" to="B3B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_2" to="B3C3" fromLane="0" toLane="0" via=":B3_12_0" dir="l" state="m"/>
    <connection from=":B3_12" to="B3C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_3" to="B3B4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_4" to="B3A3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_5" to="B3B2" fromLane="0" toLane="0" via=":B3_13_0" dir="l" state="m"/>
    <connection from=":B3_13" to="B3B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_6" to="B3C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_7" to="B3B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_8" to="B3A3" fromLane="0" toLane="0" via=":B3_14_0" dir="l" state="m"/>
    <connection from=":B3_14" to="B3A3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B3_9" to="B3B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B3_10" to="B3C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B3_11" to="B3B4" fromLane="0" toLane="0" via=":B3_15_0" dir="l" state="m"/>
    <connection from=":B3_15" to="B3B4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_0" to="B4A4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":B4_1" to="B4B3" fromLane="0" toLane="0" via=":B4_6_0" dir="l" state="m"/>
    <connection from=":B4_6" to="B4B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_2" to="B4C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_3" to="B4A4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":B4_4" to="B4B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":B4_5" to="B4C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_0" to="C0B0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_1" to="C0D0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C0_2" to="C0C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C0_3" to="C0B0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_4" to="C0D0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C0_5" to="C0C1" fromLane="0" toLane="0" via=":C0_6_0" dir="l" state="m"/>
    <connection from=":C0_6" to="C0C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_0" to="C1B1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_1" to="C1C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_2" to="C1D1" fromLane="0" toLane="0" via=":C1_12_0" dir="l" state="m"/>
    <connection from=":C1_12" to="C1D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_3" to="C1C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_4" to="C1B1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_5" to="C1C0" fromLane="0" toLane="0" via=":C1_13_0" dir="l" state="m"/>
    <connection from=":C1_13" to="C1C0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_6" to="C1D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_7" to="C1C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_8" to="C1B1" fromLane="0" toLane="0" via=":C1_14_0" dir="l" state="m"/>
    <connection from=":C1_14" to="C1B1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C1_9" to="C1C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C1_10" to="C1D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C1_11" to="C1C2" fromLane="0" toLane="0" via=":C1_15_0" dir="l" state="m"/>
    <connection from=":C1_15" to="C1C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_0" to="C2B2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_1" to="C2C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_2" to="C2D2" fromLane="0" toLane="0" via=":C2_12_0" dir="l" state="m"/>
    <connection from=":C2_12" to="C2D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_3" to="C2C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_4" to="C2B2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_5" to="C2C1" fromLane="0" toLane="0" via=":C2_13_0" dir="l" state="m"/>
    <connection from=":C2_13" to="C2C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_6" to="C2D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_7" to="C2C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_8" to="C2B2" fromLane="0" toLane="0" via=":C2_14_0" dir="l" state="m"/>
    <connection from=":C2_14" to="C2B2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C2_9" to="C2C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C2_10" to="C2D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C2_11" to="C2C3" fromLane="0" toLane="0" via=":C2_15_0" dir="l" state="m"/>
    <connection from=":C2_15" to="C2C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_0" to="C3B3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_1" to="C3C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_2" to="C3D3" fromLane="0" toLane="0" via=":C3_12_0" dir="l" state="m"/>
    <connection from=":C3_12" to="C3D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_3" to="C3C4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_4" to="C3B3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_5" to="C3C2" fromLane="0" toLane="0" via=":C3_13_0" dir="l" state="m"/>
    <connection from=":C3_13" to="C3C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_6" to="C3D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_7" to="C3C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_8" to="C3B3" fromLane="0" toLane="0" via=":C3_14_0" dir="l" state="m"/>
    <connection from=":C3_14" to="C3B3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C3_9" to="C3C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C3_10" to="C3D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C3_11" to="C3C4" fromLane="0" toLane="0" via=":C3_15_0" dir="l" state="m"/>
    <connection from=":C3_15" to="C3C4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_0" to="C4B4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":C4_1" to="C4C3" fromLane="0" toLane="0" via=":C4_6_0" dir="l" state="m"/>
    <connection from=":C4_6" to="C4C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_2" to="C4D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_3" to="C4B4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":C4_4" to="C4C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":C4_5" to="C4D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_0" to="D0C0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D0_1" to="D0E0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D0_2" to="D0D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D0_3" to="D0C0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_4" to="D0E0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D0_5" to="D0D1" fromLane="0" toLane="0" via=":D0_6_0" dir="l" state="m"/>
    <connection from=":D0_6" to="D0D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_0" to="D1C1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_1" to="D1D0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_2" to="D1E1" fromLane="0" toLane="0" via=":D1_12_0" dir="l" state="m"/>
    <connection from=":D1_12" to="D1E1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_3" to="D1D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_4" to="D1C1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_5" to="D1D0" fromLane="0" toLane="0" via=":D1_13_0" dir="l" state="m"/>
    <connection from=":D1_13" to="D1D0" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_6" to="D1E1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_7" to="D1D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_8" to="D1C1" fromLane="0" toLane="0" via=":D1_14_0" dir="l" state="m"/>
    <connection from=":D1_14" to="D1C1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D1_9" to="D1D0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D1_10" to="D1E1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D1_11" to="D1D2" fromLane="0" toLane="0" via=":D1_15_0" dir="l" state="m"/>
    <connection from=":D1_15" to="D1D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_0" to="D2C2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_1" to="D2D1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_2" to="D2E2" fromLane="0" toLane="0" via=":D2_12_0" dir="l" state="m"/>
    <connection from=":D2_12" to="D2E2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_3" to="D2D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_4" to="D2C2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_5" to="D2D1" fromLane="0" toLane="0" via=":D2_13_0" dir="l" state="m"/>
    <connection from=":D2_13" to="D2D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_6" to="D2E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_7" to="D2D3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_8" to="D2C2" fromLane="0" toLane="0" via=":D2_14_0" dir="l" state="m"/>
    <connection from=":D2_14" to="D2C2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D2_9" to="D2D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D2_10" to="D2E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D2_11" to="D2D3" fromLane="0" toLane="0" via=":D2_15_0" dir="l" state="m"/>
    <connection from=":D2_15" to="D2D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_0" to="D3C3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_1" to="D3D2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_2" to="D3E3" fromLane="0" toLane="0" via=":D3_12_0" dir="l" state="m"/>
    <connection from=":D3_12" to="D3E3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_3" to="D3D4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_4" to="D3C3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_5" to="D3D2" fromLane="0" toLane="0" via=":D3_13_0" dir="l" state="m"/>
    <connection from=":D3_13" to="D3D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_6" to="D3E3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_7" to="D3D4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_8" to="D3C3" fromLane="0" toLane="0" via=":D3_14_0" dir="l" state="m"/>
    <connection from=":D3_14" to="D3C3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D3_9" to="D3D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D3_10" to="D3E3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D3_11" to="D3D4" fromLane="0" toLane="0" via=":D3_15_0" dir="l" state="m"/>
    <connection from=":D3_15" to="D3D4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_0" to="D4C4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":D4_1" to="D4D3" fromLane="0" toLane="0" via=":D4_6_0" dir="l" state="m"/>
    <connection from=":D4_6" to="D4D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_2" to="D4E4" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_3" to="D4C4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":D4_4" to="D4D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":D4_5" to="D4E4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E0_0" to="E0D0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E0_1" to="E0E1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E1_0" to="E1D1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_1" to="E1E0" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_2" to="E1E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E1_3" to="E1D1" fromLane="0" toLane="0" via=":E1_6_0" dir="l" state="m"/>
    <connection from=":E1_6" to="E1D1" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E1_4" to="E1E0" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E1_5" to="E1E2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E2_0" to="E2D2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E2_1" to="E2E1" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E2_2" to="E2E3" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E2_3" to="E2D2" fromLane="0" toLane="0" via=":E2_6_0" dir="l" state="m"/>
    <connection from=":E2_6" to="E2D2" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E2_4" to="E2E1" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E2_5" to="E2E3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E3_0" to="E3D3" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E3_1" to="E3E2" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E3_2" to="E3E4" fromLane="0" toLane="0" dir="s" state="M"/>
    <connection from=":E3_3" to="E3D3" fromLane="0" toLane="0" via=":E3_6_0" dir="l" state="m"/>
    <connection from=":E3_6" to="E3D3" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E3_4" to="E3E2" fromLane="0" toLane="0" dir="r" state="M"/>
    <connection from=":E3_5" to="E3E4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E4_0" to="E4D4" fromLane="0" toLane="0" dir="l" state="M"/>
    <connection from=":E4_1" to="E4E3" fromLane="0" toLane="0" dir="r" state="M"/>

</net>
