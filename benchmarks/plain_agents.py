"""The baseline: an object for each guest, who finds each trip's path once, by A*.

Its guests have the same needs, money, choices, queues and zone rules as the engine's. It leaves out staff,
dirt, incidents, objectives, hashing and the keeping of old states, all of which would only slow it.
"""

import heapq
import random
from collections import Counter, deque

from storyproof.kinds.world.modules.zones import is_unwelcome
from storyproof.kinds.world.schema import BLUEPRINTS, NEEDS, WORLD, ZONES
from storyproof.kinds.world.survey import Survey


class Shop:
    def __init__(self, rules, door):
        self.rules, self.door, self.inside, self.queue = rules, door, 0, deque()


class Guest:
    def __init__(self, blueprint, barred, tile, leaves, rng):
        self.rules, self.barred, self.tile, self.leaves = blueprint.guest, barred, tile, leaves
        self.money = sum(blueprint.resources.values())
        self.needs = {name: rng.uniform(0, self.rules.variety) for name in self.rules.needs}
        self.doing, self.due, self.ready, self.path, self.shop = "idle", 0, 0, [], None


class PlainWorld:
    def __init__(self, content):
        survey, self.content, self.world = Survey(content), content, content.one(WORLD)
        self.cost, self.zone = survey.cost.tolist(), survey.ground.zone.tolist()
        self.zones = {n: content[ZONES][key] for n, key in enumerate(survey.ground.zones) if n}
        doors = [(each, survey.entrances(key)[0]) for key, each in survey.blueprints.items()]
        self.shops = [Shop(each.building, door) for each, door in doors if each.building]
        self.gates = [(each.spawn, door) for each, door in doors if each.spawn]
        self.rng, self.minute = random.Random(1), self.world.ticks_per_minute
        self.tick, self.guests, self.crowds, self.counts = 0, [], Counter(), Counter()

    def zone_at(self, tile):
        return self.zone[tile[1]][tile[0]]

    def find_path(self, start, goal, barred):
        """Last step first. None if there is no way."""
        cost, zone, width, height = self.cost, self.zone, self.world.width, self.world.height
        best, came, heap = {start: 0}, {}, [(0, 0, start)]
        while heap:
            _, negated, tile = heapq.heappop(heap)
            if tile == goal:
                path = []
                while tile != start:
                    path.append(tile)
                    tile = came[tile]
                return path
            if -negated > best[tile]:
                continue
            for near in around(*tile):
                x, y = near
                if 0 <= x < width and 0 <= y < height and cost[y][x] and zone[y][x] not in barred:
                    far = cost[y][x] - negated
                    if far < best.get(near, far + 1):
                        best[near], came[near] = far, tile
                        heapq.heappush(heap, (far + abs(x - goal[0]) + abs(y - goal[1]), -far, near))
        return None

    def step(self):
        self.tick += 1
        self._arrive()
        for guest in self.guests:
            if self.tick % (5 * self.minute) == 1:
                self._feel(guest)
            self._act(guest)
        for shop in self.shops:
            while shop.queue and shop.inside < shop.rules.capacity:
                guest = shop.queue.popleft()
                guest.money -= shop.rules.price
                guest.doing, guest.due = "inside", self.tick + shop.rules.minutes * self.minute
                shop.inside += 1
                self.counts["paid"] += 1
        self.guests = [each for each in self.guests if each.doing != "gone"]

    def _arrive(self):
        for spawn, door in self.gates:
            due = int(spawn.per_hour / 60 / self.minute + self.rng.random())
            for _ in range(min(due, self.world.guests.most - len(self.guests))):
                blueprint = self.content[BLUEPRINTS][self.rng.choice(list(spawn.guests))]
                barred = {number for number, zone in self.zones.items() if is_unwelcome(zone, blueprint)}
                stay = blueprint.guest.stay * self.minute * self.rng.uniform(0.7, 1.3)
                self.guests.append(Guest(blueprint, barred, door, self.tick + stay, self.rng))
                self.crowds[self.zone_at(door)] += 1

    def _feel(self, guest):
        effects = self.zones[self.zone_at(guest.tile)].effects or {}
        for name, rise in guest.rules.needs.items():
            guest.needs[name] = min(max(guest.needs[name] + (rise + effects.get(name, 0)) / 12, 0), 100)

    def _act(self, guest):
        is_due = guest.due <= self.tick
        if guest.doing in ("walking", "queueing") and is_due:
            if guest.doing == "queueing":
                guest.shop.queue.remove(guest)
            guest.doing = "idle"
        elif guest.doing == "inside" and is_due:
            for name, amount in guest.shop.rules.satisfies.items():
                guest.needs[name] = max(guest.needs[name] - amount, 0)
            guest.shop.inside -= 1
            guest.doing = "idle"
        elif guest.doing == "idle" and is_due:
            self._choose(guest)
        elif guest.ready <= self.tick and guest.doing in ("walking", "leaving"):
            self._walk(guest)

    def _choose(self, guest):
        def away(door):
            return abs(door[0] - guest.tile[0]) + abs(door[1] - guest.tile[1])

        def score(shop):
            rules, weights = shop.rules, self.world.guests
            felt = (name for name in rules.satisfies if guest.needs[name] >= needs[name].felt_from)
            need = sum(min(guest.needs[name], rules.satisfies[name]) * needs[name].weight for name in felt)
            if not need or rules.price > guest.money or self.zone_at(shop.door) in guest.barred:
                return 0
            walk = away(shop.door) * weights.distance_weight / self.minute
            wait = len(shop.queue) * rules.minutes * weights.queue_weight / rules.capacity
            return need - walk - wait - rules.price * weights.price_weight

        needs, guest.due = self.content[NEEDS], self.tick + 10 * self.minute
        if guest.leaves <= self.tick:
            doing, goal = "leaving", min((door for _, door in self.gates), key=away)
        elif score(shop := max(self.shops, key=score)) > 0:
            doing, goal, guest.shop = "walking", shop.door, shop
        else:
            return
        if (path := self.find_path(guest.tile, goal, guest.barred)) is not None:
            guest.doing, guest.path = doing, path
            guest.due = self.tick + 3 * len(path) + guest.rules.patience * self.minute

    def _walk(self, guest):
        here = self.zone_at(guest.tile)
        if guest.path:
            there = self.zone_at(guest.path[-1])
            if there == here or self.crowds[there] < (self.zones[there].capacity or len(self.guests)):
                x, y = guest.tile = guest.path.pop()
                guest.ready = self.tick + self.cost[y][x]
                self.crowds[here] -= 1
                self.crowds[there] += 1
                self.counts["moved"] += 1
        elif guest.doing == "leaving":
            guest.doing = "gone"
            self.crowds[here] -= 1
        else:
            guest.doing, guest.due = "queueing", self.tick + guest.rules.patience * self.minute
            guest.shop.queue.append(guest)
            self.counts["queued"] += 1


def around(x, y):
    return (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)
