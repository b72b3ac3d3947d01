"""Every hand-written gradient, against autograd on the textbook's loss."""

import dataclasses

import numpy as np
import pytest
import torch
from torch.distributions import Categorical, Normal, TanhTransform, TransformedDistribution

from cosim_agents.agent import Step, Task
from cosim_agents.autograd_networks import DeviceMlp
from cosim_agents.catalogue import AGENTS, make_settings
from cosim_agents.draws import Draws
from cosim_agents.networks import Mlp, Parameters
from cosim_agents.replay import Batch, ReplayBuffer

TASK = Task(observation_size=5, action_size=2, objectives=3, reward_size=4)
DISCRETE = dataclasses.replace(TASK, action_size=1, choices=4)
SIZE = 37  # which fills no whole number of vectors
RANDOM = np.random.default_rng(0)


def make_agent(name, monkeypatch, task=TASK, **changes):
    """Its optimiser steps do nothing, so all gradients are at the same parameters."""
    torch.manual_seed(0)
    monkeypatch.setattr(Parameters, "gradient_step", lambda *_: None)
    monkeypatch.setattr(Parameters, "follow", lambda *_: None)
    settings = make_settings(name, hidden=(18, 7), **changes)
    agent = AGENTS[name](task, settings, 0, "cpu")
    for part in vars(agent).values():
        if isinstance(part, Parameters):
            part.values += 0.2 * torch.randn(len(part.values)).numpy()
    return agent


def make_batch(rewards, size=SIZE):
    return Batch(*(torch.randn(rows, size) for rows in (5, 2, 5, rewards)), torch.rand(1, size))


def in_numpy(batch):
    return Batch(*(part.numpy() for part in batch))


class Tracked:
    """A network as autograd sees it, with the batch first."""

    def __init__(self, network):
        self.network, self.flat = network, torch.tensor(network.values, requires_grad=True)

    def __call__(self, *inputs):
        values = torch.cat(inputs, dim=1)
        for index, (weight, bias) in enumerate(self.network.split(self.flat)):
            values = (values.relu() if index else values) @ weight.mT + bias.mT
        return values

    def check(self, loss):
        (expected,) = torch.autograd.grad(loss, self.flat, retain_graph=True)
        assert expected.abs().max() > 1e-3
        torch.testing.assert_close(
            torch.tensor(self.network.gradients), expected, atol=2e-5, rtol=1e-3
        )


def critic_loss(values, targets, size=SIZE):
    return (values - targets.detach()).square().sum() / size


def test_a_teams_critic_fits_the_mean_of_its_members_values(monkeypatch):
    agent, batch, targets = make_agent("sac", monkeypatch), make_batch(1, 32), torch.randn(1, 32)
    agent.task = dataclasses.replace(TASK, team_size=4)
    agent.fit_critic(agent.critics, in_numpy(batch), targets.numpy())
    critics = Tracked(agent.critics)
    teams = critics(batch.observations.T, batch.actions.T).view(2, -1, 4).mean(dim=2)
    critics.check(4 * critic_loss(teams, targets.view(-1, 4).mean(dim=1), 32))


def test_teams_are_sampled_whole_after_the_buffer_has_wrapped():
    settings = make_settings("sac", buffer_size=20, envs=6, return_steps=1, discount=0.9)
    replay = ReplayBuffer(dataclasses.replace(TASK, team_size=3), 1, settings)
    flags = np.zeros(6, bool)
    for step in range(7):
        seen = np.tile(np.arange(6.0 * step, 6 * step + 6)[:, None], 5)
        replay.add(Step(seen, seen[:, :2], seen[:, :1], seen, flags, flags, ~flags))
    teams = replay.sample(31, Draws(0)).observations[0].reshape(-1, 3)
    assert (teams % 3 == np.arange(3)).all()
    assert (np.diff(teams) == 1).all()


def test_sac(monkeypatch):
    agent, batch = make_agent("sac", monkeypatch), make_batch(1)
    noises = [torch.randn(2, SIZE) for _ in range(2)]
    queue = iter(noises)
    agent.draws.normal = lambda *_: next(queue).numpy()
    agent.update(in_numpy(batch))

    seen, actions, seen_next, rewards, discounts = (part.T for part in batch)
    actor, critics, targets, heat = map(
        Tracked, (agent.actor, agent.critics, agent.target_critics, agent.log_temperature)
    )
    temperature = heat.flat.exp().detach()

    def sample(observations, noise):
        means, raw = actor(observations)[0].chunk(2, dim=1)
        normal, squash = Normal(means, (7 * raw.sigmoid() - 5).exp()), TanhTransform(cache_size=1)
        drawn = squash(normal.loc + normal.scale * noise.T)
        return drawn, TransformedDistribution(normal, squash).log_prob(drawn).sum(
            dim=1, keepdim=True
        )

    drawn, log_density = sample(seen_next, noises[0])
    soft_values = targets(seen_next, drawn).amin(dim=0) - temperature * log_density
    critics.check(critic_loss(critics(seen, actions), rewards + discounts * soft_values))
    drawn, log_density = sample(seen, noises[1])
    actor.check((temperature * log_density - critics(seen, drawn).amin(dim=0)).mean())
    heat.check(-(heat.flat * (log_density.detach() + 2 * agent.settings.target_entropy)).mean())


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("ddpg", {}),
        ("moddpg", {"weights": (0.5, 2, 0)}),
        ("dw-moddpg", {"weighting": "values"}),
        ("dw-moddpg", {"weighting": "rewards"}),
        ("pc-moddpg", {}),
    ],
)
def test_ddpg_family(monkeypatch, name, changes):
    agent = make_agent(name, monkeypatch, saturation_penalty=0.1, target_noise=0.5, **changes)
    batch, noise = make_batch(1 if name == "ddpg" else 4), torch.randn(2, SIZE)
    agent.draws.normal = lambda *_: noise.numpy()
    preferences = torch.rand(SIZE, 3)
    agent.draw_preferences = lambda _: preferences.T.numpy()
    agent.update(in_numpy(batch))

    seen, actions, seen_next, rewards, discounts = (part.T for part in batch)
    if name == "pc-moddpg":
        seen, seen_next = (torch.hstack([each, preferences]) for each in (seen, seen_next))
    actor, critic = Tracked(agent.actor), Tracked(agent.critic)
    if name == "moddpg":
        rewards = rewards @ torch.tensor([[0.5], [2], [0], [1]])
    elif name == "dw-moddpg":
        weights = Tracked(agent.target_weight_net)(seen)[0].softmax(dim=1).detach()

        def weighted(terms):
            return (weights * terms[:, :3]).sum(dim=1) + terms[:, 3]

        if changes["weighting"] == "rewards":
            rewards = torch.column_stack([rewards, weighted(rewards)])
    next_actions = (Tracked(agent.target_actor)(seen_next)[0].tanh() + 0.5 * noise.T).clamp(-1, 1)
    next_values = Tracked(agent.target_critic)(seen_next, next_actions)
    critic.check(critic_loss(critic(seen, actions), rewards + discounts * next_values))
    unsquashed = actor(seen)[0]
    values = critic(seen, unsquashed.tanh())[0]
    aim = weighted(values) if changes.get("weighting") == "values" else values[:, -1]
    if name == "pc-moddpg":
        aim = aim + (preferences * values[:, :3]).sum(dim=1)
    actor.check((0.1 * unsquashed.square().sum(dim=1) - aim).mean())

    if name == "dw-moddpg":
        own, floor = values[:, :3].detach(), agent.settings.lowest_standing
        standings = floor + (1 - floor) * (own - own.amin(0)) / (own.amax(0) - own.amin(0))
        (slopes,) = torch.autograd.grad(standings.requires_grad_().log().sum(), standings)
        weight_net = Tracked(agent.weight_net)
        wanted = slopes / slopes.sum(1, keepdim=True)
        weight_net.check(torch.nn.functional.cross_entropy(weight_net(seen)[0], wanted))


def test_ppo(monkeypatch):
    agent = make_agent("ppo", monkeypatch, max_gradient_norm=1e9, entropy_bonus=0.01)
    seen, drawn, advantages, returns = (torch.randn(SIZE, columns) for columns in (5, 2, 1, 1))
    actor, critic, spreads = map(Tracked, (agent.actor, agent.critic, agent.log_stds))
    policy = Normal(actor(seen)[0], spreads.flat.exp())
    log_densities = policy.log_prob(drawn).sum(dim=1, keepdim=True)
    old = log_densities.detach() + 0.3 * torch.randn(SIZE, 1)
    agent.update(
        torch.cat([seen, drawn, old + np.log(2 * np.pi), advantages, returns], dim=1).T.numpy()
    )

    ratios = (log_densities - old).exp()
    advantages = (advantages - advantages.mean()) / advantages.std(correction=0)
    loss = -torch.min(ratios * advantages, ratios.clamp(0.8, 1.2) * advantages).mean()
    loss -= 0.01 * policy.entropy()[0].sum()
    actor.check(loss)
    spreads.check(loss)
    critic.check(critic_loss(critic(seen), returns))


def test_ppo_with_choices(monkeypatch):
    agent = make_agent("ppo", monkeypatch, DISCRETE, max_gradient_norm=1e9, entropy_bonus=0.3)
    seen, advantages, returns = (torch.randn(SIZE, columns) for columns in (5, 1, 1))
    actor, drawn = Tracked(agent.actor), torch.randint(4, (SIZE, 1))
    policy = Categorical(logits=actor(seen)[0])
    log_chances = policy.log_prob(drawn[:, 0])[:, None]
    old = log_chances.detach() + 0.3 * torch.randn(SIZE, 1)
    agent.update(torch.cat([seen, drawn, old, advantages, returns], dim=1).T.numpy())

    ratios = (log_chances - old).exp()
    advantages = (advantages - advantages.mean()) / advantages.std(correction=0)
    loss = -torch.min(ratios * advantages, ratios.clamp(0.8, 1.2) * advantages).mean()
    actor.check(loss - 0.3 * policy.entropy().mean())


def test_ppo_draws_its_choices_by_the_softmax(monkeypatch):
    agent, seen = make_agent("ppo", monkeypatch, DISCRETE), np.ones((40_000, 5), np.float32)
    chances = Tracked(agent.actor)(torch.ones(1, 5))[0, 0].softmax(dim=0).tolist()
    drawn = agent.explore(seen, 0)[:, 0].astype(int)
    assert np.bincount(drawn) / len(seen) == pytest.approx(chances, abs=0.01)


def test_dqn_is_double(monkeypatch):
    agent, taken = make_agent("dqn", monkeypatch, DISCRETE), torch.randint(4, (SIZE, 1))
    agent.target_actor.values += 0.5 * torch.randn(len(agent.actor.values)).numpy()
    batch = make_batch(1)._replace(actions=taken.T.float())
    agent.update(in_numpy(batch))

    seen, _, seen_next, rewards, discounts = (part.T for part in batch)
    network, next_values = Tracked(agent.actor), Tracked(agent.target_actor)(seen_next)[0]
    picked = network(seen_next)[0].argmax(dim=1, keepdim=True)
    assert (picked[:, 0] != next_values.argmax(dim=1)).any()
    targets = rewards + discounts * next_values.gather(1, picked)
    network.check(critic_loss(network(seen)[0].gather(1, taken), targets))


def test_td3_fits_both_critics_and_delays_the_actor(monkeypatch):
    agent = make_agent("td3", monkeypatch, saturation_penalty=0, target_noise=0.5)
    batch, noise = make_batch(1), torch.randn(2, SIZE)
    agent.draws.normal = lambda *_: noise.numpy()
    agent.update(in_numpy(batch))
    assert not agent.actor.gradients.any()
    agent.finish_update()
    agent.update(in_numpy(batch))

    seen, actions, seen_next, rewards, discounts = (part.T for part in batch)
    actor, critics = Tracked(agent.actor), Tracked(agent.critic)
    next_actions = Tracked(agent.target_actor)(seen_next)[0].tanh() + (0.5 * noise.T).clamp(
        -0.5, 0.5
    )
    next_values = Tracked(agent.target_critic)(seen_next, next_actions.clamp(-1, 1)).amin(dim=0)
    critics.check(critic_loss(critics(seen, actions), rewards + discounts * next_values))
    actor.check(-critics(seen, actor(seen)[0].tanh())[0].mean())


def test_adam_matches_torchs():
    ours, theirs = Parameters(np.ones(5)), torch.ones(5, requires_grad=True)
    optimiser = torch.optim.Adam([theirs], 0.01)
    for _ in range(20):
        ours.gradients[:] = RANDOM.normal(size=5)
        theirs.grad = torch.tensor(ours.gradients)
        ours.gradient_step(0.01)
        optimiser.step()
    torch.testing.assert_close(torch.tensor(ours.values), theirs.detach())


@pytest.mark.parametrize("device", ["cpu", *["cuda"] * torch.cuda.is_available()])
@pytest.mark.parametrize(
    ("sizes", "members", "batch"),
    [((3, 1), 2, 1), ((9, 33, 5, 2), 1, 70), ((46, 64, 64, 1), 2, 128)],
)
def test_a_network_on_a_device_trains_as_on_the_host(device, sizes, members, batch):
    on_host = Mlp(sizes, members).initialise("uniform", torch.Generator())
    both, results = (on_host, DeviceMlp(on_host.clone(), device)), []
    inputs, upstream = (
        RANDOM.normal(size=(sizes[0], batch)),
        RANDOM.normal(size=(members, sizes[-1], batch)),
    )
    for network in both:
        target = network.clone()
        network(inputs)
        network.backward(upstream)
        network.gradient_step(0.01, max_norm=0.5)
        target.follow(network, 0.25)
        outputs = target(inputs)
        results.append([outputs, target.input_gradients(upstream, 1), *network.state().values()])
    for ours, theirs in zip(*results, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=1e-3)


def test_replay_bootstraps_through_truncation_only_and_skips_reset_steps():
    settings = make_settings("sac", buffer_size=100, envs=1, return_steps=2, discount=0.5)
    buffer = ReplayBuffer(Task(1, 1, 1, 1), 1, settings)
    # Two steps to a truncation, a reset, then two steps to a termination.
    for time, (terminated, ended, is_real) in enumerate(
        [(0, 0, 1), (0, 1, 1), (0, 0, 0), (0, 0, 1), (1, 1, 1)]
    ):
        flags = (np.array([bool(flag)]) for flag in (terminated, ended, is_real))
        buffer.add(Step(*(np.array([[value]]) for value in (time, 0, 10**time, time + 1)), *flags))
    rows = np.unique(np.concatenate(buffer.sample(200, Draws(0))).T, axis=0)
    assert rows.tolist() == [
        [0, 0, 2, 6, 0.25],
        [1, 0, 2, 10, 0.5],
        [3, 0, 5, 6000, 0],
        [4, 0, 5, 10_000, 0],
    ]
