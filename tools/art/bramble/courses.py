"""The four levels. A walking jump clears 3 tiles, up or across, and a spring 6 upwards."""

from tools.art.bramble.tiled import Course


def meadow():
    course = Course("meadow", "CLOVER MEADOW")
    land, water = course.land, course.water
    land(16, 2).add("start", (3, 2)).berries(8, 2, 3, 4, 3, 2)
    land(6, 3).berries(2, 5, 5)
    land(13, 2).walker("beetle", 3, 10).branch(5, 3, 5).berries(5, 5, 5, 5)
    water(2).berries(0, 5, 5)
    land(8, 2).put("thorns", 4).berries(3, 4, 5, 4)
    land(7, 4).walker("beetle", 2, 6)
    land(13, 2).put("spring", 4).branch(6, 4, 7).berries(4, 6).berries(6, 7, 7, 7).add("acorn", (9.5, 7))
    land(5, 2).put("post", 1)
    water(10).add("lift", (2, 2), (8, 2), speed=40).berries(3, 3, 4, 4, 3)
    land(18, 2).add("bee", (17, 3.2), (4, 3.2), speed=36, count=5).branch(7, 5, 5).berries(8, 5, 5, 5)
    land(5, 3)
    water(3).berries(0, 5, 6, 5)
    land(6, 3).put("post", 2)
    land(12, 2).walker("beetle", 1, 6).walker("beetle", 6, 11, speed=22).berries(4, 5, 5, 5, 5)
    water(4).add("lift", (2, 2), (2, 6), speed=30)
    land(7, 6).berries(2, 7, 8, 7)
    land(5, 4)
    land(11, 2).put("thorns", 5, 2).berries(4, 4, 5, 5, 4)
    water(10).add("wheel", (5, 3.8), cargo="acorn")
    land(16, 2).berries(2, 2, 2, 2).put("door", 11)
    return course


def pond():
    course = Course("pond", "SUNSET MILLPOND")
    land, water = course.land, course.water
    land(12, 2).add("start", (3, 2)).berries(8, 3, 4, 3)
    water(3).fish(1.5).berries(1, 6)
    land(8, 2).walker("beetle", 3, 7)
    water(8).branch(2, 4, 3).berries(2, 4, 5, 5, 4)
    land(6, 3)
    water(14).add("lift", (2, 2), (12, 2), speed=44).fish(7, 40).berries(4, 4, 4).berries(9, 4, 4)
    land(7, 2).put("post", 2)
    land(12, 3).walker("burr", 3, 10, speed=36).branch(5, 3, 6).berries(5, 6, 6, 6)
    water(10).add("wheel", (5, 3.8), cargo="acorn").berries(4, 8, 8)
    land(5, 3)
    water(3).fish(1.5)
    land(3, 3).berries(1, 4)
    water(3).fish(1.5, 70)
    land(7, 2).put("post", 2)
    land(18, 2).add("bee", (17, 3.2), (3, 3.2), speed=42, count=6).put("spring", 2).branch(5, 6, 7)
    course.berries(5, 7, 7, 7, 7, 7).add("acorn", (10.5, 7))
    water(18).add("lift", (2, 2), (7, 2), speed=36).add("lift", (16, 3), (11, 3), speed=36)
    course.berries(7, 5, 6, 6, 5)
    land(6, 3).put("post", 2)
    land(11, 2).walker("beetle", 1, 6).put("thorns", 7, 2).berries(7, 5, 5)
    water(10).add("wheel", (5, 3.8))
    land(15, 2).berries(2, 3, 4, 3).put("door", 10)
    return course


def hollow():
    course = Course("hollow", "GLOWCAP HOLLOW")
    land, water = course.land, course.water
    land(12, 2).add("start", (3, 2)).put("spring", 10).berries(10, 6)
    land(7, 6).berries(2, 7, 7, 7)
    land(6, 4).walker("beetle", 2, 5)
    land(14, 2).put("thorns", 4, 7).branch(4, 2, 4).branch(8, 3, 5).berries(8, 6, 6, 6)
    land(11, 3).walker("burr", 3, 10, speed=40).berries(5, 6, 6)
    land(5, 2).put("post", 2)
    water(13).add("lift", (2, 2), (2, 6), speed=34).add("lift", (11, 5), (6, 5), speed=36, cargo="acorn")
    land(6, 5).berries(2, 6, 6)
    water(3).fish(1.5)
    land(4, 3)
    water(3).berries(0, 5, 6, 5)
    land(7, 2).put("post", 2)
    land(19, 2).add("bee", (18, 3.2), (3, 3.2), speed=48, count=6).walker("beetle", 8, 14)
    course.branch(5, 3, 5).branch(11, 3, 5).berries(5, 6, 6, 6).berries(11, 6, 6, 6)
    water(11).add("lift", (2, 2), (9, 2), speed=40).fish(5.5, 20).berries(3, 4, 5).berries(6, 5, 4)
    land(8, 2).put("post", 2).put("spring", 6)
    water(4).berries(0, 7, 8, 8, 7)
    land(6, 5)
    water(10).add("wheel", (5, 4), cargo="acorn")
    land(11, 3).walker("burr", 4, 10, speed=44)
    land(14, 2).berries(2, 3, 3, 3).put("door", 9)
    return course


def ridge():
    course = Course("ridge", "FIRST FROST RIDGE")
    land, water = course.land, course.water
    land(11, 2).add("start", (3, 2)).berries(7, 3, 4, 3)
    land(8, 3).walker("beetle", 3, 7, speed=36)
    land(8, 4).walker("burr", 3, 7, speed=36)
    water(13).branch(2, 3, 5).branch(8, 3, 5).berries(5, 7, 8, 7).fish(6.5)
    land(7, 3).put("post", 3)
    water(19).add("wheel", (5, 3.8)).add("wheel", (14, 3.8), cargo="acorn").berries(9, 7, 7)
    land(6, 2).put("post", 2)
    land(17, 2).add("bee", (16, 3.2), (2, 3.2), speed=54, count=6).put("thorns", 8, 2).branch(7, 4, 5)
    course.berries(7, 6, 6, 6, 6)
    water(15).add("lift", (2, 2), (8, 5), (13, 5), speed=44).fish(5, 30).berries(8, 7, 7, 7)
    land(6, 5).put("post", 2)
    water(3).fish(1.5)
    land(3, 4).berries(1, 6)
    water(3).fish(1.5, 60)
    land(12, 2).walker("burr", 3, 8, speed=48).put("spring", 10)
    land(6, 6).put("post", 2)
    water(17).add("wheel", (5, 4), (12, 4), speed=24, cargo="acorn").berries(7, 8, 8, 8)
    land(13, 3).walker("beetle", 3, 8, speed=40).walker("beetle", 7, 12, speed=32)
    land(16, 2).berries(2, 3, 4, 5, 4, 3).put("door", 11)
    return course


COURSES = [meadow, pond, hollow, ridge]
