"""Plain Python for the odds rows. Prints the answer, and then the CPU seconds that it takes."""

import functools
import sys
import time


def sum_of_dice(count: int, sides: int) -> list[float]:
    """The chance of each sum, from 0 up."""
    chances = [1.0]
    for _ in range(count):
        spread = [0.0] * (len(chances) + sides)
        for total, chance in enumerate(chances):
            if chance:
                share = chance / sides
                for face in range(1, sides + 1):
                    spread[total + face] += share
        chances = spread
    return chances


def hundred_dice() -> float:
    return sum_of_dice(100, 6)[350]


def blows(hit: float, dice: int, bonus: int) -> list[tuple[int, float]]:
    return [(total + bonus, hit * chance) for total, chance in enumerate(sum_of_dice(dice, 6)) if chance]


def dice_duel() -> float:
    """A recurrence over both healths, in which the round of two misses is solved by hand."""
    a_blows, b_blows = blows(0.7, 2, 3), blows(0.55, 3, 0)

    @functools.cache
    def b_hits(a: int, b: int) -> float:
        return sum(chance * a_next(a - damage, b) for damage, chance in b_blows if damage < a)

    @functools.cache
    def b_next(a: int, b: int) -> float:
        return 1.0 if b <= 0 else b_hits(a, b) + 0.45 * a_next(a, b)

    @functools.cache
    def a_next(a: int, b: int) -> float:
        a_hits = sum(chance * b_next(a, b - damage) for damage, chance in a_blows)
        return (a_hits + 0.3 * b_hits(a, b)) / (1 - 0.3 * 0.45)

    return a_next(100, 120)


def dice_duel_table() -> float:
    """The same recurrence, tuned: loops that fill two tables, with no calls."""
    a_blows, b_blows = blows(0.7, 2, 3), blows(0.55, 3, 0)
    a_next = [[0.0] * 121 for _ in range(101)]
    b_next = [[0.0] * 121 for _ in range(101)]
    for a in range(1, 101):
        row = b_next[a]
        for b in range(1, 121):
            after_a = 0.0
            for damage, chance in a_blows:
                after_a += chance * row[b - damage] if damage < b else chance
            after_b = 0.0
            for damage, chance in b_blows:
                if damage < a:
                    after_b += chance * a_next[a - damage][b]
            wins = (after_a + 0.3 * after_b) / (1 - 0.3 * 0.45)
            a_next[a][b] = wins
            row[b] = after_b + 0.45 * wins
    return a_next[100][120]


def main() -> None:
    question = {"dice_duel": dice_duel, "dice_duel_table": dice_duel_table, "hundred_dice": hundred_dice}[sys.argv[1]]
    times = []
    for _ in range(15):
        start = time.process_time()
        answer = question()
        times.append(time.process_time() - start)
    print(answer, min(times))


if __name__ == "__main__":
    main()
