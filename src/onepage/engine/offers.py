"""The likely consequences of a check: offered with it, and taken later or applied at once."""

from onepage.engine.actions import Adjust, Check, SetCondition, Take
from onepage.engine.conditions import afflict
from onepage.engine.entries import Offered
from onepage.engine.meters import adjust, move
from onepage.engine.turn import Told, Turn
from onepage.engine.views import sheets_seen
from onepage.game.check import Attempt, Contest, Offer, Result
from onepage.text.refusals import Refusal, Unknown


def follow(turn: Turn, action: Check, side: Attempt, result: Result, fared: Contest | None) -> str:
    """Record one side's offers, and apply the automatic ones. Returns what was applied."""
    if not side.who:
        return ""
    turn.involve(side.who)
    applied = []
    # A meter that moved by itself would tell players how a secret roll went.
    would_tell = action.secret and not turn.hidden(side.who)
    for offer in turn.game.offers(turn.character(side.who), side, result, fared, turn.state.options):
        if not offer.automatic or would_tell:
            turn.offers.append(Offered(side.who, offer))
            if offer.automatic and turn.seat.is_gm:
                turn.warnings.append("A secret roll applies nothing by itself, since the sheet would give it away.")
            continue
        if (side.who, offer.meter, 0) in turn.applied:  # An amendment has found it rested away.
            continue
        before = turn.character(side.who).meters[offer.meter]
        applied.append(move(turn, side.who, offer.meter, int(offer.amount)))
        turn.applied.append((side.who, offer.meter, turn.character(side.who).meters[offer.meter] - before))
    return " ".join(applied)


def _as_action(who: str, offer: Offer) -> Adjust | SetCondition:
    if offer.meter:
        return Adjust(who, offer.meter, offer.amount)
    if offer.eases == "severity":
        return SetCondition(who, offer.condition, severity=offer.amount)
    return SetCondition(who, offer.condition, ticks=offer.amount, end=not offer.eases)


def take(turn: Turn, action: Take) -> Told:
    logged = turn.logged(action.entry)
    offers = dict(enumerate(logged.entry.offers))
    if not (offered := offers.get(action.offer)) or offered.sheet not in sheets_seen(turn.state, turn.seat):
        raise Unknown("That entry has no such offer.")
    if logged.mark.undone or logged.mark.amended:
        raise Refusal("That roll was undone or amended, so its offers have lapsed.")
    if offered.group in logged.mark.taken:
        raise Refusal("That consequence has already been applied.")
    turn.mark(logged, ("taken", offered.group), None, True)
    turn.about_a_secret = logged.public is None
    consequence = _as_action(offered.sheet, offered.offer)
    return adjust(turn, consequence) if isinstance(consequence, Adjust) else afflict(turn, consequence)
