"""The Gymnasium and PettingZoo interfaces."""
