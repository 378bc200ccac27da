from collections import Counter

from storyproof.base.rng import Dice, Pcg32, stream


def test_pcg32_gives_the_reference_sequence():
    generator = Pcg32(42, 54)
    assert [generator.next() for _ in range(6)] == [
        0xA15C02B7,
        0x7B47F409,
        0xBA1D3330,
        0x83D2F293,
        0xBFA4784B,
        0xCBED606E,
    ]


def test_a_draw_rejects_the_outputs_that_would_bias_it():
    # 2^32 mod this bound is 0x7FFFFFFF, which lies above the reference's second output alone.
    bound, generator = 2**31 + 1, Pcg32(42, 54)
    assert [generator.below(bound), generator.below(bound)] == [0xA15C02B7 % bound, 0xBA1D3330 % bound]


def test_streams_differ_by_seed_and_by_name():
    firsts = {
        stream(seed, name).next() for seed in ("1", "2", "🎲", "\ud83c") for name in ("action:0", "action:1")
    }
    assert len(firsts) == 8


def test_picks_follow_the_weights():
    picks = Counter(Dice(str(seed), "action:0").pick([1, 3]) for seed in range(2000))
    assert 420 < picks[0] < 580
