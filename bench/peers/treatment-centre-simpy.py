"""The treatment centre in SimPy: treatment-centre-simpy.py DAYS"""

import json
import math
import random
import sys
import time

import simpy

HOURLY = [71, 84, 265, 313, 444, 788, 942, 542, 494, 361, 348, 866, 541, 345, 159, 122, 66, 63]
days = int(sys.argv[1])
patients = discharges = 0
registration_wait = time_in_system = 0.0


def lognormal(mean, variance):
    spread = math.log(1 + variance / mean**2)
    return math.log(mean) - spread / 2, math.sqrt(spread)


TRAUMA_TREATMENT, REGISTRATION, TREATMENT = lognormal(30, 4), lognormal(5, 2), lognormal(13.3, 2)


def visit(env, station, duration):
    arrived = env.now
    with station.request() as turn:
        yield turn
        wait = env.now - arrived
        yield env.timeout(max(duration, 0))
    return wait


def patient(env, triage, rooms, trauma_cubicle, clerk, examination, cubicle):
    global discharges, registration_wait, time_in_system
    arrived = env.now
    yield from visit(env, triage, random.expovariate(1 / 3))
    if random.random() < 0.12:
        yield from visit(env, rooms, random.expovariate(1 / 90))
        yield from visit(env, trauma_cubicle, random.lognormvariate(*TRAUMA_TREATMENT))
        return
    wait = yield from visit(env, clerk, random.lognormvariate(*REGISTRATION))
    registration_wait += wait
    yield from visit(env, examination, random.gauss(16, math.sqrt(3)))
    if random.random() < 0.6:
        yield from visit(env, cubicle, random.lognormvariate(*TREATMENT))
    discharges += 1
    time_in_system += env.now - arrived


def arrivals(env, stations):
    """A gap that crosses the hour is drawn again from there, which is exact for a rate that is constant by the hour."""
    global patients
    hour = 0
    while True:
        gap = random.expovariate(HOURLY[hour % len(HOURLY)] / 30 / 60)
        if env.now + gap >= (hour + 1) * 60:
            hour += 1
            yield env.timeout(hour * 60 - env.now)
            continue
        yield env.timeout(gap)
        patients += 1
        env.process(patient(env, *stations))


random.seed(1)
began = time.process_time()
for _ in range(days):
    env = simpy.Environment()
    env.process(arrivals(env, [simpy.Resource(env, servers) for servers in (1, 2, 1, 1, 3, 1)]))
    env.run(1140)
print(json.dumps({"work": patients, "seconds": time.process_time() - began, "check": discharges / days}))
