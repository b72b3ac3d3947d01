"""A channel with settings and a random stream of its own."""

import cosim


class Shadowed(cosim.Channel):
    """Log-distance path loss, with log-normal shadowing that each node keeps for an episode."""

    name = "shadowed"
    reads = ["radio.reference_gain_db", "radio.path_loss_exponent"]

    class Settings(cosim.Settings):
        sigma_db: float = 4

    def mean_gain(self, links):
        shadow_db = self.settings.sigma_db * links.normal("shadow", fixed=True, per_node=True)
        at_one_metre = 10 ** ((self.radio.reference_gain_db + shadow_db) / 10)
        return at_one_metre * links.distance_m**-self.radio.path_loss_exponent
