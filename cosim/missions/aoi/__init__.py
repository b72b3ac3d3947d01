"""Fresh updates from every node, for little energy."""

from cosim.missions.aoi.mission import AoiMission

MISSION = AoiMission
