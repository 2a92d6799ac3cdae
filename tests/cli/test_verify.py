"""Proofs are made by one set of services and checked with none running."""

import copy
import json

import pytest

from tests.support.platform import upcard
from tests.support.rig import EIGHTS, Rig
from upcard import IllegalMove
from upcard.cards import DECK
from upcard.discovery import discover
from upcard.proof import Unproven, read_proof, shoes_dealt, verify
from upcard.stream import commitment

GAMES = discover().games


@pytest.fixture(scope="module")
def proofs(new_database):
    rig = Rig(new_database())
    player = rig.player()
    dealt = player.play_one("strip", client_seed="lucky")
    forced = player.quit(player.act(player.start("club", deck=EIGHTS).ok, "split").ok).ok
    while (lasting := player.play_one("parlour-easy"))["fairness"]["server_seed"] is None:
        pass
    rounds = {"dealt": dealt, "forced": forced, "lasting": lasting}
    made = {name: player.proof(round).ok for name, round in rounds.items()}
    rig.close()
    return made


def check(proof):
    verify(read_proof(json.dumps(proof)), GAMES)


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def altered(proof, path, value):
    changed = inner = copy.deepcopy(proof)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return changed


@pytest.mark.parametrize("name", ["dealt", "forced", "lasting"])
def test_a_real_proof_holds_and_fails_with_any_card_or_amount_altered(proofs, name):
    proof, tried = proofs[name], 0
    check(proof)
    for path, value in leaves(proof):
        if value in DECK and path[0] != "forced_deck":
            other = "2C" if value != "2C" else "3C"
        elif path[-1] in ("stake", "staked", "payout", "rake") and value is not None:
            other = value + 1
        else:
            continue
        tried += 1
        with pytest.raises(Unproven):
            check(altered(proof, path, other))
    assert tried > 15


def test_another_seed_fails_even_with_a_commitment_to_match(proofs):
    seed = bytes(32)
    for change in (
        {"server_seed": seed.hex()},
        {"server_seed": seed.hex(), "commitment": commitment(seed)},
        {"server_seed": "zz"},
        {"client_seed": "unlucky"},
        {"steps": []},
        {"rules": proofs["dealt"]["rules"] | {"decks": 10**15}},
    ):
        with pytest.raises(Unproven):
            check(proofs["dealt"] | change)


def test_a_lasting_deck_needs_all_of_its_earlier_rounds(proofs):
    with pytest.raises(Unproven):
        check(proofs["lasting"] | {"earlier_rounds": proofs["lasting"]["earlier_rounds"][1:]})


def test_a_version_that_plays_otherwise_lists_no_cards_and_the_proof_still_holds(proofs):
    class Stingier(type(GAMES["blackjack"])):
        def cost(self, *_):
            raise IllegalMove("no")

    assert shoes_dealt(read_proof(json.dumps(proofs["forced"])), Stingier()) is None
    check(proofs["forced"] | {"dealt": None})


def test_a_proof_from_an_earlier_version_may_say_less_but_nothing_else(proofs):
    earlier = copy.deepcopy(proofs["forced"]) | {"game_version": "0"}
    del earlier["steps"][0]["view"]["insurance"]
    check(earlier)
    with pytest.raises(Unproven):
        check(altered(earlier, ("steps", 0, "view", "dealer", "cards", 0), "2C"))


@pytest.mark.parametrize(
    ("change", "encoding", "status", "said"),
    [
        ({}, "utf-8", 0, "Verified"),
        ({}, "utf-16", 0, "Verified"),
        ({"payout": 10**6}, "utf-8", 1, "payout is 1000000"),
        ({"steps": None}, "utf-8", 2, "not a proof"),
        ({"game": "poker"}, "utf-8", 2, "not installed"),
    ],
)
def test_the_command_says_which(proofs, tmp_path, change, encoding, status, said):
    file = tmp_path / "proof.json"
    file.write_text(json.dumps(proofs["dealt"] | change, indent=2), encoding=encoding)
    run = upcard("verify", file)
    assert run.returncode == status
    assert said in run.stdout + run.stderr
