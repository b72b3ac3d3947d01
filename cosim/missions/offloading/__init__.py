"""The offloading mission: each UAV is a flying edge server."""

from cosim.missions.offloading.mission import OffloadingMission

MISSION = OffloadingMission
