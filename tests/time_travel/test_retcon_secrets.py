from tests.support.table import events

SECRET_CLOCK = {"id": "mole", "name": "The mole", "segments": 4, "secret": True}


def test_a_correction_that_drops_a_secret_is_warned_of_before_it_is_made(crew):
    position = crew.do("gm", "start-clock", **SECRET_CLOCK)["position"]

    def warnings(**corrected):
        body = {"position": position, "command": SECRET_CLOCK | corrected, "reason": "Six"}
        return crew.send("gm", "POST", "previews/retcon", json=body).json()["warnings"]

    assert warnings(segments=6) == []
    assert warnings(secret=False) == [
        f"Commit {position} kept a secret that its retelling may not."
    ]


def test_the_void_dice_of_a_failed_retcon_say_nothing_of_what_they_were_for(crew):
    drugs = crew.do("gm", "softwired/take-drugs", character="kit", connections=["sniffer"])
    crew.test(difficulty=8, connections=["couriers"])
    both = {"character": "kit", "connections": ["sniffer", "couriers"]}
    failed = crew.attempt("gm", "retcon", position=drugs["position"], command=both, reason="Two")
    assert failed.json()["code"] == "retcon_breaks_play"
    void = events(crew.get("ben", f"commits/{crew.position}"), "dice.rolled")
    assert [(roll["label"], roll.get("character")) for roll in void] == [("Void dice", None)] * 2


def test_a_hidden_override_is_not_published_by_a_later_disclosure_and_a_retcon(crew):
    clock = crew.do("gm", "start-clock", name="Heat", segments=4)
    rolled = crew.do("gm", "roll", notation="1d20", visibility="private")
    crew.do("gm", "override-roll", roll=rolled["rolls"][0]["id"], total=2, reason="The mole")
    crew.do("gm", "disclose", position=rolled["position"])
    crew.do("gm", "retcon", position=clock["position"], command=None, reason="No clock")
    assert b"The mole" not in crew.export("ana")
