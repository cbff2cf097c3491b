"""A bounded load run: starts examples/server.py on loopback and plays many tables against it.

    python benchmarks/server_load.py

Every seat is a connection of its own. Latency runs from sending an action to reading its
acknowledgement, so it includes the write to disk and any queue in the server or in this script.
"""

import argparse
import asyncio
import json
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from websockets.asyncio.client import connect

SERVER = Path(__file__).parents[1] / "examples" / "server.py"
CHIPS = 10**9
MIN_STACK = 25
LONGEST_RUN_SECONDS = 300


async def seat_players(port, table, count):
    rules = ("classic", "yimu")[table % 2]
    players = []
    for seat in range(count):
        # Given a socket, the client uses no proxy that the environment may name.
        sock = socket.create_connection(("127.0.0.1", port))
        players.append(await connect(f"ws://127.0.0.1:{port}", sock=sock, compression=None))
        join = {"type": "join", "table": f"t{table}", "name": f"p{seat}", "rules": rules}
        await request(players, seat, join)
    return players


async def request(players, seat, message):
    """Send a message, and return its latency and the state that each player is then sent."""
    sent = time.perf_counter()
    await players[seat].send(json.dumps(message))
    reply = json.loads(await players[seat].recv())
    latency = time.perf_counter() - sent
    if reply["type"] != "ok":
        raise RuntimeError(f"{message} got {reply}")
    return latency, [await player.recv() for player in players]


async def play(players, options, rng):
    """Take random legal actions at one table, and return their latencies."""
    latencies, states = [], None
    state = {"game": 0, "view": {"actor": None}}
    while len(latencies) < options.actions:
        seat = state["view"]["actor"]
        if seat is None:
            _, states = await request(players, 0, {"type": "deal", "game": state["game"] + 1})
        else:
            await asyncio.sleep(rng.uniform(0, 2 * options.think))
            view = json.loads(states[seat])["view"]
            action = rng.choice(view["legal_actions"])
            turn = {"game": state["game"], "turn": view["turn"]}
            message = {"type": "act", **action, "stake": action["min_stake"], **turn}
            latency, states = await request(players, seat, message)
            latencies.append(latency)
        state = json.loads(states[0])
        if sum(chair["chips"] for chair in state["chairs"] if chair) != CHIPS * len(players):
            raise RuntimeError(f"chips were lost or made: {state['chairs']}")
        if state["view"]["is_over"] and min(s["stack"] for s in state["view"]["seats"]) < MIN_STACK:
            break  # Someone would not be dealt in, which shifts the seats.
    return latencies


async def measure(port, options):
    tables = [await seat_players(port, table, options.players) for table in range(options.tables)]
    started = time.perf_counter()
    results = await asyncio.gather(
        *(play(players, options, random.Random(seed)) for seed, players in enumerate(tables))
    )
    seconds = time.perf_counter() - started
    await asyncio.gather(*(player.close() for players in tables for player in players))
    latencies = [1000 * latency for result in results for latency in result]
    cuts = statistics.quantiles(latencies, n=100, method="inclusive")
    return {
        "tables": options.tables,
        "connections": options.tables * options.players,
        "actions": len(latencies),
        "seconds": seconds,
        "actions_per_second": len(latencies) / seconds,
        "latency_ms": {"p50": cuts[49], "p95": cuts[94], "p99": cuts[98], "max": max(latencies)},
    }


def run(options):
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        command = [sys.executable, str(SERVER), "--port", "0", "--db", f"{folder}/load.sqlite"]
        command += ["--chips", str(CHIPS), "--max-tables", str(options.tables)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(server.stdout.readline().rpartition(":")[2])
                return asyncio.run(asyncio.wait_for(measure(port, options), LONGEST_RUN_SECONDS))
            finally:
                server.kill()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__.splitlines()[0], formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--tables", type=int, default=100, help="half classic and half yimu")
    add("--players", type=int, default=5, choices=range(2, 6), help="at each table")
    add("--actions", type=int, default=100, help="at each table")
    add("--think", type=float, default=0, help="the mean seconds before each action")
    add("--folder", help="where to put the database; it should be on a real disk")
    add("--json", action="store_true", help="print the figures as JSON")
    options = parser.parse_args()
    if options.tables < 1 or options.actions < 2:
        parser.error("give at least 1 table and 2 actions")
    report = run(options)
    if options.json:
        print(json.dumps(report))
        return
    print(
        "{tables} tables, {connections} connections: {actions:,} actions in {seconds:.1f} s, "
        "{actions_per_second:,.0f} a second".format(**report)
    )
    print("latency:", ", ".join(f"{name} {ms:.1f} ms" for name, ms in report["latency_ms"].items()))


if __name__ == "__main__":
    main()
