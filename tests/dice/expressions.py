"""Random expressions, each with the same thing written for icepool."""

import operator

import icepool

SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPERATORS = {"+": operator.add, "-": operator.sub, "x": operator.mul, "/": operator.floordiv}


def some_faces(rng, faces, most=1.0):
    """A comparison that some of the faces meet, but not all."""
    while True:
        sign, number = rng.choice(list(SIGNS)), rng.choice(faces)
        matching = [face for face in faces if SIGNS[sign](face, number)]
        if 0 < len(matching) < len(faces) and len(matching) <= most * len(faces):
            return f"{sign}{number}", matching


def one_die(rng, sides, rerolls=("ro", "rr")):
    """A die that may be rerolled."""
    name = rng.choice([*sides, "F"])
    die, text = icepool.Die([-1, 0, 1]) if name == "F" else icepool.d(name), f"d{name}"
    if len(die) > 2 and rng.random() < 0.35:
        how = rng.choice(rerolls)
        written, faces = some_faces(rng, die.outcomes(), most=0.5)
        die, text = die.reroll(faces, depth=1 if how == "ro" else "inf"), text + how + written
    return text, die


def reading(rng, number, faces):
    """Clamps, keeps and a comparison: their text, how they choose from sorted dice, and how they score one."""
    text, least, most, cuts, matching = "", -(10**9), 10**9, [], None
    if rng.random() < 0.25:
        least = max(0, rng.choice(faces))
        text += f"min{least}"
    if rng.random() < 0.25:
        most = max(0, least, rng.choice(faces))
        text += f"max{most}"
    while number > 1 and rng.random() < 0.55:
        how, count = rng.choice(["kh", "kl", "dh", "dl"]), rng.randrange(1, number)
        cuts.append({"kh": slice(-count, None), "kl": slice(count), "dh": slice(-count), "dl": slice(count, None)}[how])
        number = count if how[0] == "k" else number - count
        text += f"{how}{count}"
    values = sorted({min(max(face, least), most) for face in faces})
    if len(values) > 1 and rng.random() < 0.25:
        written, _ = some_faces(rng, values)
        sign = written.rstrip("-0123456789")
        matching = (SIGNS[sign], int(written[len(sign) :]))
        text += written

    def choose(ranked):
        for cut in cuts:
            ranked = ranked[cut]
        return ranked

    def score(face):
        value = min(max(face, least), most)
        return value if matching is None else int(matching[0](value, matching[1]))

    return text, choose, score


def kept_sum(die, number, choose, score):
    kept = choose(range(number))
    if len(kept) == number:
        return number @ die.map(score)
    pool = die.pool(number)[kept.start : kept.stop]
    return pool.sum(map=score)


def group(rng, most_dice, sides, rerolls=("ro", "rr")):
    number = rng.randint(1, most_dice)
    text, die = one_die(rng, sides, rerolls)
    rest, choose, score = reading(rng, number, die.outcomes())
    return f"{number}{text}{rest}", kept_sum(die, number, choose, score)


def expression(rng, depth, make_group):
    if depth == 0 or rng.random() < 0.2:
        number = rng.randint(0, 12)
        return make_group() if rng.random() < 0.75 else (str(number), icepool.Die([number]))
    (left, ours), (right, theirs) = (expression(rng, depth - 1, make_group) for _ in range(2))
    sign = rng.choice("++--x/" if 0 not in theirs else "++--x")
    die = ours.binary_operator(theirs, OPERATORS[sign])
    return (f"-({left} {sign} {right})", -die) if rng.random() < 0.15 else (f"({left} {sign} {right})", die)


def exploding_group(rng):
    """Its oracle follows explosions until less than 1e-14 is left."""
    number, how = rng.randint(1, 3), rng.choice(["!", "!!"])
    text, die = one_die(rng, [3, 4, 6])
    written, faces = some_faces(rng, die.outcomes(), most=0.5)
    rest, choose, score = reading(rng, number, die.outcomes())
    text = f"{number}{text}{how}{written}{rest}"
    chance = float(sum(die.probability(face) for face in faces))
    depth = next(depth for depth in range(1, 999) if chance**depth < 3e-15)
    if how == "!!":
        return text, floats(kept_sum(die.explode(faces, depth=depth), number, choose, score))
    return text, growing_group(die, faces, number, choose, score)


def growing_group(die, exploding, number, choose, score):
    """Throw by throw, holding how many dice are still to throw and the tally of each face."""
    chances, states = {}, {(number, ()): 1.0}
    while states:
        following = {}
        for (waiting, faces), chance in states.items():
            if not waiting:
                total = sum(map(score, choose(faces)))
                chances[total] = chances.get(total, 0) + chance
            elif chance > 1e-17:
                for face, share in floats(die).items():
                    state = (waiting - (face not in exploding), tuple(sorted((*faces, face))))
                    following[state] = following.get(state, 0) + chance * share
        states = following
    return chances


def floats(die):
    return {face: count / die.denominator() for face, count in die.items()}
