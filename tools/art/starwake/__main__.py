from tools.art.starwake import bosses, craft, lights, logo, noises, skies

for part in (bosses, craft, lights, logo, noises, skies):
    part.main()
