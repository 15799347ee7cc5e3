"""Bodies among walls. `walls` is the public face, and each module stands on those after it.

1. `ladders` and `walking` decide how a body climbs, and how it follows the ground. `rays`, `sight` and
   `pathfinding` answer questions about the walls.
2. `obstacles` holds the cells and shapes, and moves a box along one axis until it meets one.
3. `trapezoids` is the one form that slopes and all other shapes take.
"""
