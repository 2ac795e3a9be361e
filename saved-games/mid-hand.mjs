Player 3 Cy
Player 4 Di
Player 1 Ann
Player 2 Bo
Game 3 4 1 2 E 0 1 -120 -136 64 192 1111 1
# CompletedRounds      0
# mjserver game {"classical":{"manager":1,"options":{},"players":[{"id":1,"name":"Ann"},{"id":2,"name":"Bo"},{"id":3,"name":"Cy"},{"id":4,"name":"Di"}],"schedule":{"seed":"12648430"},"standing":{"dealer":2,"eastWins":0,"hands":2,"rounds":0,"scores":[64,192,-120,-136],"wind":0},"version":1},"human":0,"seed":"2567886277506634232","tier":"veryGood"}
GameOption 0 Timeout nat 0 1 15 seconds to claim a tile; 0 for no limit
GameOption 0 TimeoutGrace nat 0 1 5 extra seconds when all clients run their own clocks
GameOption 0 ScoreLimit nat 0 1 1000 the most a hand can score, and a limit hand's worth
GameOption 0 NoLimit bool 0 1 0 scores are not capped
GameOption 0 MahJongScore score 0 1 20 what going out is worth
GameOption 0 SevenPairs bool 1020 1 0 any seven pairs make a complete hand
GameOption 0 SevenPairsVal score 1020 1 20 what seven pairs are worth on top
GameOption 0 Flowers bool 1020 1 1 the wall has flowers and seasons
GameOption 0 FlowersLoose bool 0 1 0 a bonus tile is replaced from the dead wall
GameOption 0 FlowersOwnEach score 0 1 0 worth of one's own flower, and of one's season
GameOption 0 FlowersOwnBoth score 0 1 10000 worth of holding both of them
GameOption 0 FlowersBouquet score 0 1 10000 worth of every flower, or of every season
GameOption 0 DeadWall bool 1020 1 1 the last tiles are kept back as a dead wall
GameOption 0 DeadWall16 bool 1020 1 0 16 tiles are kept back, and never topped up
GameOption 0 ConcealedFully score 0 1 10000 worth of a win with nothing claimed
GameOption 0 ConcealedAlmost score 0 1 0 worth of a win that claims only its last tile
GameOption 0 LosersPurity bool 0 1 0 losers too get suit, majors and concealed doubles
GameOption 0 KongHas3Types bool 1034 1 0 for doubles, a claimed kong is concealed
GameOption 0 EastDoubles bool 0 1 1 payments to and from East are doubled
GameOption 0 LosersSettle bool 0 1 1 losers settle the differences in their scores
GameOption 0 DiscDoubles bool 0 1 0 whoever discards the winning tile pays twice
GameOption 0 ShowOnWashout bool 0 1 0 all hands are shown when nobody wins
GameOption 0 NumRounds nat 0 1 4 rounds in the game: 1, 2 or a multiple of 4
GameOption 0 End bool 0 1 1 no more options
Wall WW 1B 1D 5D 9B 3D NW WD 8D 3B WW 3D 4C 4D GD 5C 7D 2B 2D 8B GD 7B 4F 5B 9D 9C 7B 1B 4D EW 7D 4B 8C 4D WD 1C 9C RD 6C 9D 7D 2D SW 6C 2F 2B 6D 3S WD EW 7C 3D 1B 2C 4B 6D 4S 1C RD SW 3C 3B 4C RD NW EW 1D 3F 6D GD 5D WW 4B 5D 5B 6B 2C 3C 3C 7B 7C SW 5B 1C 6B 2B 5B 6D 5C 2B 8C 6C RD NW 7D 6B 8D 2D 3C WD SW 7C 4C 8B 7B WW 9B 5C 4C 3B 9C 3B 4B 8D 4D 1F 2D 8B 7C GD 6C EW 6B 1B 2C 1S NW 8C 9B 9B 8B 2S 9C 1D 8D 5D 1C 9D 3D 9D 8C 2C 5C 1D
NewHand 3 2 16
PlayerDraws 3 WW
PlayerDraws 4 1B
PlayerDraws 1 1D
PlayerDraws 2 5D
PlayerDraws 3 9B
PlayerDraws 4 3D
PlayerDraws 1 NW
PlayerDraws 2 WD
PlayerDraws 3 8D
PlayerDraws 4 3B
PlayerDraws 1 WW
PlayerDraws 2 3D
PlayerDraws 3 4C
PlayerDraws 4 4D
PlayerDraws 1 GD
PlayerDraws 2 5C
PlayerDraws 3 7D
PlayerDraws 4 2B
PlayerDraws 1 2D
PlayerDraws 2 8B
PlayerDraws 3 GD
PlayerDraws 4 7B
PlayerDraws 1 4F
PlayerDraws 2 5B
PlayerDraws 3 9D
PlayerDraws 4 9C
PlayerDraws 1 7B
PlayerDraws 2 1B
PlayerDraws 3 4D
PlayerDraws 4 EW
PlayerDraws 1 7D
PlayerDraws 2 4B
PlayerDraws 3 8C
PlayerDraws 4 4D
PlayerDraws 1 WD
PlayerDraws 2 1C
PlayerDraws 3 9C
PlayerDraws 4 RD
PlayerDraws 1 6C
PlayerDraws 2 9D
PlayerDraws 3 7D
PlayerDraws 4 2D
PlayerDraws 1 SW
PlayerDraws 2 6C
PlayerDraws 3 2F
PlayerDraws 4 2B
PlayerDraws 1 6D
PlayerDraws 2 3S
PlayerDraws 3 WD
PlayerDraws 4 EW
PlayerDraws 1 7C
PlayerDraws 2 3D
PlayerDraws 3 1B
PlayerDeclaresSpecial 3 2F
PlayerDraws 3 2C
PlayerDeclaresSpecial 3 --
PlayerDeclaresSpecial 4 --
PlayerDeclaresSpecial 1 4F
PlayerDraws 1 4B
PlayerDeclaresSpecial 1 --
PlayerDeclaresSpecial 2 3S
PlayerDraws 2 6D
PlayerDeclaresSpecial 2 --
PlayerDiscards 3 WW 1 0
PlayerDoesntClaim 1 1 0
PlayerDoesntClaim 2 1 0
PlayerDoesntClaim 4 1 0
PlayerDraws 4 4S
PlayerDeclaresSpecial 4 4S
PlayerDraws 4 1C
PlayerDiscards 4 RD 2 0
PlayerDoesntClaim 1 2 0
PlayerDoesntClaim 2 2 0
PlayerDoesntClaim 3 2 0
PlayerDraws 1 RD
PlayerDiscards 1 SW 3 0
PlayerDoesntClaim 2 3 0
PlayerDoesntClaim 3 3 0
PlayerDoesntClaim 4 3 0
PlayerDraws 2 SW
PlayerDiscards 2 SW 4 0
PlayerDoesntClaim 1 4 0
PlayerDoesntClaim 3 4 0
PlayerDoesntClaim 4 4 0
PlayerDraws 3 3C
PlayerDiscards 3 GD 5 0
PlayerDoesntClaim 1 5 0
PlayerDoesntClaim 2 5 0
PlayerDoesntClaim 4 5 0
PlayerDraws 4 3B
PlayerDiscards 4 EW 6 0
PlayerDoesntClaim 1 6 0
PlayerDoesntClaim 2 6 0
PlayerDoesntClaim 3 6 0
PlayerDraws 1 4C
PlayerDiscards 1 WW 7 0
PlayerDoesntClaim 2 7 0
PlayerDoesntClaim 3 7 0
PlayerDoesntClaim 4 7 0
PlayerDraws 2 RD
PlayerDiscards 2 RD 8 0
PlayerDoesntClaim 1 8 0
PlayerDoesntClaim 3 8 0
PlayerDoesntClaim 4 8 0
PlayerDraws 3 NW
PlayerDiscards 3 NW 9 0
PlayerDoesntClaim 1 9 0
PlayerDoesntClaim 2 9 0
PlayerDoesntClaim 4 9 0
PlayerDraws 4 EW
PlayerDiscards 4 EW 10 0
PlayerDoesntClaim 1 10 0
PlayerDoesntClaim 2 10 0
PlayerDoesntClaim 3 10 0
PlayerDraws 1 1D
PlayerDiscards 1 NW 11 0
PlayerDoesntClaim 2 11 0
PlayerDoesntClaim 3 11 0
PlayerDoesntClaim 4 11 0
PlayerDraws 2 3F
PlayerDeclaresSpecial 2 3F
PlayerDraws 2 6D
PlayerDiscards 2 WD 12 0
PlayerDoesntClaim 1 12 0
PlayerDoesntClaim 3 12 0
PlayerDoesntClaim 4 12 0
PlayerDraws 3 GD
PlayerDiscards 3 GD 13 0
PlayerDoesntClaim 1 13 0
PlayerDoesntClaim 2 13 0
PlayerDoesntClaim 4 13 0
PlayerDraws 4 5D
PlayerDiscards 4 EW 14 0
PlayerDoesntClaim 1 14 0
PlayerDoesntClaim 2 14 0
PlayerDoesntClaim 3 14 0
PlayerDraws 1 WW
PlayerDiscards 1 WW 15 0
PlayerDoesntClaim 2 15 0
PlayerDoesntClaim 3 15 0
PlayerDoesntClaim 4 15 0
PlayerDraws 2 4B
PlayerDiscards 2 8B 16 0
PlayerDoesntClaim 1 16 0
PlayerDoesntClaim 3 16 0
PlayerDoesntClaim 4 16 0
PlayerDraws 3 5D
PlayerDiscards 3 WD 17 0
PlayerDoesntClaim 1 17 0
PlayerDoesntClaim 2 17 0
PlayerDoesntClaim 4 17 0
PlayerDraws 4 5B
PlayerDiscards 4 7B 18 0
