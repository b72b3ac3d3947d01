"""The Age of Information (AoI) mission: keep every node's data fresh, using little energy."""

from cosim.missions.aoi.mission import AoiMission

MISSION = AoiMission
