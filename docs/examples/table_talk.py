"""A whole Nightledger client, in the standard library: it follows a campaign and rolls dice.

    python table_talk.py CAMPAIGN_URL TOKEN

It prints what happens at the table. Type dice, such as 2d6+1, to roll them with entropy of your
own. Each roll is then checked against the commitment that the server made beforehand.
"""

import hmac
import json
import secrets
import sys
import threading
import time
from hashlib import sha256
from http.client import HTTPException
from itertools import count
from urllib.error import HTTPError
from urllib.request import Request, urlopen

CAMPAIGN, TOKEN = sys.argv[1:]


def send(path, body=None, headers=None):
    data = None if body is None else json.dumps(body).encode()
    headers = {"Authorization": f"Bearer {TOKEN}", **(headers or {})}
    return urlopen(Request(CAMPAIGN + path, data, headers), timeout=60)


def say(line):
    print(line + "\n", end="", flush=True)


def events(lines):
    """Server-Sent Events as (name, data). Heartbeats are comments, and are passed over."""
    name = None
    for line in lines:
        field, _, value = line.decode().partition(": ")
        if field == "event":
            name = value.strip()
        elif field == "data" and value.endswith("\n"):
            yield name, json.loads(value)


def follow(position):
    """Print each commit once. When the connection drops, resume from the last one seen."""
    while True:
        try:
            with send("/stream", headers={"Last-Event-ID": str(position)}) as stream:
                for name, data in events(stream):
                    if name == "commit":
                        position = data["position"]
                        show(data)
        except HTTPError as refusal:
            if refusal.code not in (429, 503):
                return say(json.load(refusal)["detail"])
        except (OSError, HTTPException):
            pass
        time.sleep(1)


def show(commit):
    for event in commit["events"]:
        if event["type"] not in ("table.command", "dice.committed", "dice.drawn"):
            say(f"{commit['position']} {commit['seat']}: {event['summary']}")


def roll(notation):
    commitment, entropy = json.load(send(""))["commitment"], secrets.token_hex(16)
    body = {"notation": notation, "dice": {"entropy": entropy, "commitment": commitment}}
    commit = json.load(send("/commands/roll", body, {"Idempotency-Key": entropy}))
    [key] = (each["data"]["key"] for each in commit["events"] if each["type"] == "dice.drawn")
    [rolled] = commit["rolls"]
    promised = sha256(f"nightledger/commitment/v1\n{key}".encode()).hexdigest() == commitment
    derived = all(
        die["face"] == face(key, entropy, number, die["sides"])
        for number, die in enumerate(rolled["dice"], rolled["first"])
    )
    say(f"Your {rolled['total']} {'checks out' if promised and derived else 'DOES NOT CHECK OUT'}.")


def face(key, entropy, number, sides):
    for attempt in count():
        message = f"nightledger/die/v1\n{entropy}\n{number}\n{sides}\n{attempt}"
        x = int.from_bytes(hmac.digest(bytes.fromhex(key), message.encode(), "sha256")[:4], "big")
        if x < 2**32 - 2**32 % sides:
            break
    return x % sides + 1


def main():
    try:
        campaign = json.load(send(""))
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["detail"])
    threading.Thread(target=follow, args=[campaign["position"]], daemon=True).start()
    say(f"You are {campaign['seat']} in {campaign['name']}.")
    for notation in filter(None, map(str.strip, sys.stdin)):
        try:
            roll(notation)
        except HTTPError as refusal:
            say(json.load(refusal)["detail"])


if __name__ == "__main__":
    main()
