"""The coverage mission: each UAV is a flying base station."""

from cosim.missions.coverage.mission import CoverageMission

MISSION = CoverageMission
