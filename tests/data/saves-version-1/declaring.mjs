Player 3 P3
Player 4 P4
Player 1 P1
Player 2 P2
Game 3 4 1 2 E 1 1 136 -602 -508 974 1111 0
# CompletedRounds      0
# mjserver game {"classical":{"options":{},"players":[{"id":1,"name":"P1"},{"id":2,"name":"P2"},{"id":3,"name":"P3"},{"id":4,"name":"P4"}],"schedule":{"seed":"3"},"standing":{"dealer":2,"eastWins":1,"hands":4,"rounds":0,"scores":[-508,974,136,-602],"wind":0},"version":1},"seed":"15566563335757564707"}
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
Wall 7D 2C 2B 4F 1C 7C 3C 8D 9D 3S 7D 4D 8B 2F WW WW 9D 5B 9B 1B 4D 4C 1B 9C SW 7B 6D EW 2C SW GD 8B 7B 1F 8D RD 3D 5C 9B 6D 5C 6C 3C RD 1C 4B 5B 6C 5D 8D 8B 3D 6C 2D 5D 6D 4S 3D 2S RD 7C 6B 4B GD 1C 1S 4C EW 6B GD 3B 7B 3D 9B 9D 2C 6C 2D 3F 9C 1C 2B 7C 9B 5D 2D 2B 1D 8C 4B 3B 7B NW 3B WW 8D 8C 4C WD 5B 4B 7D 5C 1D SW 1B WD 9C 6D 5C 8C 7C 1D 3B 8C 3C 6B WW 1B 5B RD NW 4C NW 3C NW 7D 2D 4D 5D SW 1D 9D 6B 9C EW 2C WD GD 4D WD 8B EW 2B
NewHand 3 0 14
PlayerDraws 3 7D
PlayerDraws 4 2C
PlayerDraws 1 2B
PlayerDraws 2 4F
PlayerDraws 3 1C
PlayerDraws 4 7C
PlayerDraws 1 3C
PlayerDraws 2 8D
PlayerDraws 3 9D
PlayerDraws 4 3S
PlayerDraws 1 7D
PlayerDraws 2 4D
PlayerDraws 3 8B
PlayerDraws 4 2F
PlayerDraws 1 WW
PlayerDraws 2 WW
PlayerDraws 3 9D
PlayerDraws 4 5B
PlayerDraws 1 9B
PlayerDraws 2 1B
PlayerDraws 3 4D
PlayerDraws 4 4C
PlayerDraws 1 1B
PlayerDraws 2 9C
PlayerDraws 3 SW
PlayerDraws 4 7B
PlayerDraws 1 6D
PlayerDraws 2 EW
PlayerDraws 3 2C
PlayerDraws 4 SW
PlayerDraws 1 GD
PlayerDraws 2 8B
PlayerDraws 3 7B
PlayerDraws 4 1F
PlayerDraws 1 8D
PlayerDraws 2 RD
PlayerDraws 3 3D
PlayerDraws 4 5C
PlayerDraws 1 9B
PlayerDraws 2 6D
PlayerDraws 3 5C
PlayerDraws 4 6C
PlayerDraws 1 3C
PlayerDraws 2 RD
PlayerDraws 3 1C
PlayerDraws 4 4B
PlayerDraws 1 5B
PlayerDraws 2 6C
PlayerDraws 3 5D
PlayerDraws 4 8D
PlayerDraws 1 8B
PlayerDraws 2 3D
PlayerDraws 3 6C
PlayerDeclaresSpecial 3 --
PlayerDeclaresSpecial 4 2F
PlayerDraws 4 2D
PlayerDeclaresSpecial 4 1F
PlayerDraws 4 5D
PlayerDeclaresSpecial 4 3S
PlayerDraws 4 6D
PlayerDeclaresSpecial 4 --
PlayerDeclaresSpecial 1 --
PlayerDeclaresSpecial 2 4F
PlayerDraws 2 4S
PlayerDeclaresSpecial 2 4S
PlayerDraws 2 3D
PlayerDeclaresSpecial 2 --
PlayerDiscards 3 SW 1 0
PlayerDoesntClaim 1 1 0
PlayerDoesntClaim 4 1 0
PlayerDoesntClaim 2 1 0
PlayerDraws 4 2S
PlayerDeclaresSpecial 4 2S
PlayerDraws 4 RD
PlayerDiscards 4 SW 2 0
PlayerDoesntClaim 1 2 0
PlayerDoesntClaim 3 2 0
PlayerDoesntClaim 2 2 0
PlayerDraws 1 7C
PlayerDiscards 1 WW 3 0
PlayerDoesntClaim 2 3 0
PlayerDoesntClaim 4 3 0
PlayerDoesntClaim 3 3 0
PlayerDraws 2 6B
PlayerDiscards 2 EW 4 0
PlayerDoesntClaim 1 4 0
PlayerDoesntClaim 3 4 0
PlayerDoesntClaim 4 4 0
PlayerDraws 3 4B
PlayerDiscards 3 4B 5 0
PlayerDoesntClaim 4 5 0
PlayerDoesntClaim 2 5 0
PlayerDoesntClaim 1 5 0
PlayerDraws 4 GD
PlayerDiscards 4 GD 6 0
PlayerDoesntClaim 3 6 0
PlayerDoesntClaim 2 6 0
PlayerDoesntClaim 1 6 0
PlayerDraws 1 1C
PlayerDiscards 1 5B 7 0
PlayerDoesntClaim 2 7 0
PlayerDoesntClaim 3 7 0
PlayerDoesntClaim 4 7 0
PlayerDraws 2 1S
PlayerDeclaresSpecial 2 1S
PlayerDraws 2 4C
PlayerDiscards 2 1B 8 0
PlayerDoesntClaim 1 8 0
PlayerDoesntClaim 3 8 0
PlayerDoesntClaim 4 8 0
PlayerDraws 3 EW
PlayerDiscards 3 EW 9 0
PlayerDoesntClaim 4 9 0
PlayerDoesntClaim 2 9 0
PlayerDoesntClaim 1 9 0
PlayerDraws 4 6B
PlayerDiscards 4 6B 10 0
PlayerDoesntClaim 1 10 0
PlayerDoesntClaim 3 10 0
PlayerDoesntClaim 2 10 0
PlayerDraws 1 GD
PlayerDiscards 1 7C 11 0
PlayerDoesntClaim 4 11 0
PlayerDoesntClaim 3 11 0
PlayerDoesntClaim 2 11 0
PlayerDraws 2 3B
PlayerDiscards 2 9C 12 0
PlayerDoesntClaim 4 12 0
PlayerDoesntClaim 1 12 0
PlayerDoesntClaim 3 12 0
PlayerDraws 3 7B
PlayerDiscards 3 2C 13 0
PlayerDoesntClaim 2 13 0
PlayerDoesntClaim 4 13 0
PlayerDoesntClaim 1 13 0
PlayerDraws 4 3D
PlayerDiscards 4 RD 14 0
PlayerDoesntClaim 2 14 0
PlayerDoesntClaim 1 14 0
PlayerDoesntClaim 3 14 0
PlayerDraws 1 9B
PlayerDiscards 1 1C 15 0
PlayerDoesntClaim 2 15 0
PlayerClaimsPung 3 15
PlayerDoesntClaim 4 15 0
PlayerPungs 3 1C
PlayerDiscards 3 8B 16 0
PlayerDoesntClaim 4 16 0
PlayerDoesntClaim 1 16 0
PlayerDoesntClaim 2 16 0
PlayerDraws 4 9D
PlayerDiscards 4 7B 17 0
PlayerClaimsPung 3 17
PlayerClaimsChow 1 17 Lower
PlayerDoesntClaim 2 17 0
PlayerPungs 3 7B
PlayerDiscards 3 6C 18 0
PlayerClaimsChow 4 18 Upper
PlayerDoesntClaim 1 18 0
PlayerDoesntClaim 2 18 0
PlayerChows 4 6C Upper
PlayerDiscards 4 2C 19 0
PlayerDoesntClaim 2 19 0
PlayerDoesntClaim 3 19 0
PlayerDoesntClaim 1 19 0
PlayerDraws 1 2C
PlayerDiscards 1 8B 20 0
PlayerDoesntClaim 4 20 0
PlayerDoesntClaim 2 20 0
PlayerDoesntClaim 3 20 0
PlayerDraws 2 6C
PlayerDiscards 2 WW 21 0
PlayerDoesntClaim 1 21 0
PlayerDoesntClaim 4 21 0
PlayerDoesntClaim 3 21 0
PlayerDraws 3 2D
PlayerDiscards 3 5C 22 0
PlayerDoesntClaim 1 22 0
PlayerClaimsChow 4 22 Lower
PlayerDoesntClaim 2 22 0
PlayerChows 4 5C Lower
PlayerDiscards 4 4B 23 0
PlayerDoesntClaim 3 23 0
PlayerDoesntClaim 2 23 0
PlayerDoesntClaim 1 23 0
PlayerDraws 1 3F
PlayerDeclaresSpecial 1 3F
PlayerDraws 1 9C
PlayerDiscards 1 9C 24 0
PlayerDoesntClaim 4 24 0
PlayerDoesntClaim 3 24 0
PlayerDoesntClaim 2 24 0
PlayerDraws 2 1C
PlayerDiscards 2 1C 25 0
PlayerDoesntClaim 4 25 0
PlayerDoesntClaim 3 25 0
PlayerDoesntClaim 1 25 0
PlayerDraws 3 2B
PlayerDiscards 3 2D 26 0
PlayerDoesntClaim 4 26 0
PlayerDoesntClaim 2 26 0
PlayerDoesntClaim 1 26 0
PlayerDraws 4 7C
PlayerDiscards 4 5B 27 0
PlayerDoesntClaim 1 27 0
PlayerDoesntClaim 3 27 0
PlayerDoesntClaim 2 27 0
PlayerDraws 1 9B
PlayerDeclaresClosedKong 1 9B 28
PlayerDoesntClaim 3 28 0
PlayerDoesntClaim 4 28 0
PlayerDoesntClaim 2 28 0
PlayerDrawsLoose 1 2B
PlayerDiscards 1 1B 29 0
PlayerDoesntClaim 4 29 0
PlayerDoesntClaim 2 29 0
PlayerDoesntClaim 3 29 0
PlayerDraws 2 5D
PlayerDiscards 2 3B 30 0
PlayerDoesntClaim 3 30 0
PlayerDoesntClaim 1 30 0
PlayerDoesntClaim 4 30 0
PlayerDraws 3 2D
PlayerDiscards 3 2B 31 0
PlayerClaimsPung 1 31
PlayerDoesntClaim 4 31 0
PlayerDoesntClaim 2 31 0
PlayerPungs 1 2B
PlayerDiscards 1 2C 32 0
PlayerDoesntClaim 4 32 0
PlayerDoesntClaim 3 32 0
PlayerDoesntClaim 2 32 0
PlayerDraws 2 2B
PlayerDiscards 2 2B 33 0
PlayerDoesntClaim 1 33 0
PlayerDoesntClaim 4 33 0
PlayerDoesntClaim 3 33 0
PlayerDraws 3 1D
PlayerDiscards 3 7D 34 0
PlayerDoesntClaim 1 34 0
PlayerDoesntClaim 2 34 0
PlayerClaimsChow 4 34 Upper
PlayerChows 4 7D Upper
PlayerDiscards 4 7C 35 0
PlayerDoesntClaim 2 35 0
PlayerDoesntClaim 1 35 0
PlayerDoesntClaim 3 35 0
PlayerDraws 1 8C
PlayerDiscards 1 8C 36 0
PlayerDoesntClaim 4 36 0
PlayerDoesntClaim 3 36 0
PlayerDoesntClaim 2 36 0
PlayerDraws 2 4B
PlayerDiscards 2 4C 37 0
PlayerDoesntClaim 4 37 0
PlayerDoesntClaim 3 37 0
PlayerDoesntClaim 1 37 0
PlayerDraws 3 3B
PlayerDiscards 3 3B 38 0
PlayerDoesntClaim 2 38 0
PlayerDoesntClaim 1 38 0
PlayerDoesntClaim 4 38 0
PlayerDraws 4 7B
PlayerDiscards 4 7B 39 0
PlayerDoesntClaim 2 39 0
PlayerDoesntClaim 3 39 0
PlayerDoesntClaim 1 39 0
PlayerDraws 1 NW
PlayerDiscards 1 NW 40 0
PlayerDoesntClaim 3 40 0
PlayerDoesntClaim 2 40 0
PlayerDoesntClaim 4 40 0
PlayerDraws 2 3B
PlayerDiscards 2 8D 41 0
PlayerDoesntClaim 4 41 0
PlayerDoesntClaim 1 41 0
PlayerDoesntClaim 3 41 0
PlayerDraws 3 WW
PlayerDiscards 3 WW 42 0
PlayerDoesntClaim 1 42 0
PlayerDoesntClaim 4 42 0
PlayerDoesntClaim 2 42 0
PlayerDraws 4 8D
PlayerDiscards 4 2D 43 0
PlayerDoesntClaim 1 43 0
PlayerDoesntClaim 3 43 0
PlayerDoesntClaim 2 43 0
PlayerDraws 1 8C
PlayerDiscards 1 8C 44 0
PlayerDoesntClaim 2 44 0
PlayerDoesntClaim 3 44 0
PlayerDoesntClaim 4 44 0
PlayerDraws 2 4C
PlayerDiscards 2 4C 45 0
PlayerDoesntClaim 4 45 0
PlayerDoesntClaim 3 45 0
PlayerDoesntClaim 1 45 0
PlayerDraws 3 WD
PlayerDiscards 3 WD 46 0
PlayerDoesntClaim 1 46 0
PlayerDoesntClaim 4 46 0
PlayerDoesntClaim 2 46 0
PlayerDraws 4 5B
PlayerDiscards 4 3D 47 0
PlayerDoesntClaim 1 47 0
PlayerClaimsPung 2 47
PlayerClaimsMahJong 3 47
PlayerMahJongs 3 --
PlayerFormsClosedPair 1 GD
PlayerFormsClosedChow 1 6D
PlayerChows 3 3D Lower
PlayerFormsClosedPair 4 8D
PlayerFormsClosedChow 2 3D
PlayerFormsClosedPair 1 3C
HandScore 1 40 Concealed major kong (9B 9B 9B 9B)  32 points\
Exposed minor pung (2B 2B 2B)       2 points\
Pair of dragons (GD GD)             2 points\
Flower or season (3F)               4 points\
40 points: score 40
PlayerFormsClosedPair 2 RD
PlayerShowsTiles 4 9D 5B
HandScore 4 32 Flower or season (2F)  4 points\
Flower or season (1F)  4 points\
Flower or season (3S)  4 points\
Flower or season (2S)  4 points\
Own flower and season  1 double\
16 points and 1 double: score 32
