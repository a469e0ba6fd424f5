"""Stations in series in SimPy: stations-simpy.py STATIONS SERVERS SERVICES"""

import json
import random
import sys
import time

import simpy

count, servers, services = map(int, sys.argv[1:])
rate = 0.9 * servers
duration = services / count / rate
work = 0
waited = 0.0


def customer(env, stations):
    global work, waited
    arrived = env.now
    for station in stations:
        with station.request() as turn:
            yield turn
            if station is stations[0]:
                waited += env.now - arrived
            yield env.timeout(random.expovariate(1))
        work += 1


def arrivals(env, stations):
    while True:
        yield env.timeout(random.expovariate(rate))
        env.process(customer(env, stations))


random.seed(1)
began = time.process_time()
env = simpy.Environment()
env.process(arrivals(env, [simpy.Resource(env, servers) for _ in range(count)]))
env.run(duration)
# By Little's law, the time waited per unit of time is the mean length of the queue.
print(json.dumps({"work": work, "seconds": time.process_time() - began, "check": waited / duration}))
