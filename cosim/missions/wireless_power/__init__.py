"""Collect buffered data from one node at a time, and charge its neighbours meanwhile."""

from cosim.missions.wireless_power.mission import WirelessPowerMission

MISSION = WirelessPowerMission
