"""Plain Python for the odds rows. Prints the answer, and then the CPU seconds that it takes."""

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


def dice_duel() -> float:
    """A recurrence over both healths, in which the round of two misses is solved by hand."""
    a_blows = [(total + 3, 0.7 * chance) for total, chance in enumerate(sum_of_dice(2, 6)) if chance]
    b_blows = [(total, 0.55 * chance) for total, chance in enumerate(sum_of_dice(3, 6)) if chance]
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
    question = {"dice_duel": dice_duel, "hundred_dice": hundred_dice}[sys.argv[1]]
    times = []
    for _ in range(15):
        start = time.process_time()
        answer = question()
        times.append(time.process_time() - start)
    print(answer, min(times))


if __name__ == "__main__":
    main()
