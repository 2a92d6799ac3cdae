"""Simulation of any game, with no I/O. `docs/simulation.md` is the manual.

A request becomes one order for each rule set (`orders`). An order is cut into seeded chunks
(`chunks`), which any process may play (`players`). Their tallies add up to a result (`results`).
"""
