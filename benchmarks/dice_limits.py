"""Checks the cost estimate for odds: `.venv/bin/python benchmarks/dice_limits.py [SHAPE...]`.

For each shape of expression, finds the largest `N` that is accepted, and measures that one in a fresh process:
the odds, every fraction, the histogram and the JSON.
"""

import subprocess
import sys

from onepage.dice.odds import planned
from onepage.dice.parser import parse
from onepage.text.refusals import Refusal

SECONDS, MEGABYTES = 3, 500
SHAPES = """
    Nd2 Nd6 Nd100 1dN 2dN 10dN 1dN+5 1dN/7 Nd6/1000 Nd6ro1 Nd20rr1rr7min3max18 Nd10>=8 3dNro1
    Nd6+Nd8 Nd100+Nd99 1dN+1dN (Nd6+Nd8)/1000 1dN*1dN 1dN/1dN Nd6*Nd6 1dN*1000+1dN 1dN*1d2
    Nd6dl1 Nd20kh10 Nd100kh50 Nd1000kh2 2dNkh1 3dNkh2 20dNkh10 100dNkh2kl1 Nd20kh500kl1 Nd6dl1dh1 5dNdl1dh1
    Nd20min3max18dl1 Nd20rr5rr9kl30 40dNmax15kh20 Nd6!>4dl1 Nd6!dl1dh1
    Nd6ro1dl1 Nd20ro1kh10 10dNro1kh5 Nd10kh100>=8 Nd6kh1000kl5 Nd2dl1
    Nd6! Nd2! 1dN! 10dN! Nd6!>=5 1dN!>1 2dN!>10 Nd10!10>=8 Nd6!kh3 Nd6!dl1 Nd10!3kh5 Nd10!>7kh5 3dN!kh2 Nd6!kl3
    Nd6!!kh3 Nd10!!dl1 3dN!!kh2 2dN!!kh1 Nd6!!min2 Nd6!!6>=8 Nd20!!>15max30
"""
MEASURE = """
import json, resource, sys, time
from onepage.api.dice import odds
sys.set_int_max_str_digits(0)
start = time.process_time()
found = odds(sys.argv[1])
found.rows()
chances = {str(total): str(chance) for total, chance in found.odds.items()}
json.dumps({"mean": str(found.mean), "odds": chances}).encode()
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def accepted(text):
    try:
        planned(parse(text))
    except Refusal as refusal:
        # A small N may be refused for dropping every die, or for a face that it lacks.
        return not any(word in str(refusal) for word in ("limit", "sides"))
    return True


def largest(shape):
    low, high = 1, 1_000_001
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if accepted(shape.replace("N", str(middle))) else (low, middle)
    return shape.replace("N", str(low))


def main():
    over = []
    for text in map(largest, sys.argv[1:] or SHAPES.split()):
        seconds, megabytes = map(float, subprocess.check_output([sys.executable, "-c", MEASURE, text]).split())
        print(f"{text:32} {seconds:5.2f} s {megabytes:4.0f} MB", flush=True)
        if seconds > SECONDS or megabytes > MEGABYTES:
            over.append(text)
    sys.exit(f"Past {SECONDS} s or {MEGABYTES} MB: {', '.join(over)}" if over else 0)


if __name__ == "__main__":
    main()
