"""The scripted references, which exist to calibrate the graders. They say nothing about any model.

Each follows a task's reference solution. Beyond that it has only its observations: never the fault plan, the site's
state, or the marks that faults leave for graders.
"""
