"""The call centre in SimPy: call-centre-simpy.py CALLS"""

import json
import random
import sys
import time

import simpy

RATE = 48
calls = abandoned = prompt = 0
waited = 0.0


def caller(env, agents):
    global abandoned, prompt, waited
    arrived = env.now
    with agents.request() as turn:
        if turn not in (yield turn | env.timeout(random.expovariate(1 / 2))):
            abandoned += 1
            return
        wait = env.now - arrived
        waited += wait
        yield env.timeout(random.expovariate(1))
    prompt += wait <= 20 / 60


def arrivals(env, agents):
    global calls
    while True:
        yield env.timeout(random.expovariate(RATE))
        calls += 1
        env.process(caller(env, agents))


random.seed(1)
began = time.process_time()
env = simpy.Environment()
env.process(arrivals(env, simpy.Resource(env, 50)))
env.run(int(sys.argv[1]) / RATE)
print(json.dumps({"work": calls, "seconds": time.process_time() - began, "check": abandoned / calls}))
