from tests.support.http import eventually
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve


def clear_level(player, game):
    for _ in range(3):
        for hand in solve(Rules(), game["view"]["grid"]):
            if game["view"]["level_points"] < 100:
                game = player.act(game, "claim", cells=hand).ok
        game = player.act(game, "next").ok
    return game


def replay_of(player, game):
    steps, query = [], ""
    while True:
        page = player.get(f"/v1/rounds/{game['id']}/replay{query}").ok
        steps += page["items"]
        if page["next"] is None:
            return steps
        query = f"?cursor={page['next']}"


def test_a_whole_prize_game_settles_replays_and_verifies(platform, tmp_path):
    player = platform.player(balance=1_000)
    # About one level in a thousand holds under 100 points, so the bot has three tries.
    for _ in range(3):
        game = player.start("grid21-prize", 100).ok
        while game["status"] == "open" and game["view"]["levels_cleared"] < 4:
            game = clear_level(player, game)
        if game["status"] == "open":
            break
    balance = player.balance
    for _ in range(3):
        game = player.act(game, "next").ok

    eventually(lambda: player.read(game)["status"] == "settled")
    assert (game["payout"], player.balance) == (200, balance + 200)
    assert player.get("/v1/me").ok["best_scores"]["grid21-prize"] >= game["view"]["score"] > 400
    steps = replay_of(player, game)
    assert [step["action"] for step in steps].count("next") == 15
    assert (steps[0]["action"], steps[-1]["view"]) == ("start", game["view"])
    (tmp_path / "proof.json").write_bytes(player.proof(game).data)
    verified = platform.upcard("verify", tmp_path / "proof.json")
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_the_free_table_takes_nothing_and_gives_a_refusal_its_reason(platform):
    player = platform.player(balance=0)
    game = player.start("grid21", 0).ok
    refused = player.act(game, "claim", cells=[0, 15])
    assert (refused.refusal, refused.json["reason"]) == ((409, "illegal_action"), "not_touching")
    game = player.act(game, "pause").ok
    assert player.read(game)["view"]["grid"] is None
    assert (player.quit(game).ok["payout"], player.balance) == (0, 0)
