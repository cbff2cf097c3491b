"""The long texts of a report, and those that are picked by name. `chinese.py` translates them."""

from zjh_fast.language import phrase

PHRASES = {
    # Things counted. The English takes an s for more than one.
    "deal": phrase("{} deal"),
    "hand": phrase("{} hand"),
    "file": phrase("{} file"),
    "seat": phrase("{} seat"),
    "player": phrase("{} player"),
    "group": phrase("{} group"),
    "pair": phrase("{} pair"),
    "impossible deal": phrase("{} impossible deal"),
    "recorded winner": phrase("{} recorded winner"),
    "wrong payoff": phrase("{} wrong payoff"),
    "record": phrase("{} record"),
    "void game": phrase("{} void game"),
    "unfinished game": phrase("{} unfinished game"),
    # The verdict
    "clear": phrase("Clear: nothing is flagged."),
    "too_little_data": phrase("Too little data: nothing is flagged, but {} can't clear a log."),
    "flagged frequencies": phrase("the frequencies of all hands"),
    "flagged meetings": phrase("the meetings of strong hands"),
    "flagged peeking": phrase("decisions that follow unseen cards"),
    "flagged repeats": phrase("a shuffle that repeats"),
    # What can be checked
    "about deals": phrase("that every deal is possible"),
    "about winners": phrase("recorded winners"),
    "about payoffs": phrase("what was paid"),
    "about repeats": phrase("that no deal comes again"),
    "about seats": phrase("each seat"),
    "about frequencies": phrase("how often cards and categories come"),
    "about best_hand": phrase("who gets the best hand"),
    "about meetings": phrase("how often strong hands meet"),
    "about peeking": phrase("peeking at unseen cards"),
    "about pairs": phrase("players who work together"),
    "about players": phrase("each player"),
    "about groups": phrase("each group"),
    "about ever": phrase("a predictable shuffle, or peeking at hands already looked at"),
    "why ever": phrase("no audit of a log sees them"),
    "why no winner column": phrase("no winner column was named"),
    "why no winners": phrase("no deal has both a winner and two hands"),
    "why no payoff column": phrase("no payoff column was named"),
    "why no payoffs": phrase("no deal is known to have every player's amount"),
    "why another deck": phrase("the log seems to come from another deck"),
    "why unfit seat": phrase(
        "the log seems to sort each deal's hands, as by putting the winner first"
    ),
    "why unfit group": phrase("the groups seem to follow from the cards"),
    "why no names": phrase("no player column was named, or it is empty"),
    "why no hands": phrase("the log has no hands"),
    "why no rivals": phrase("no deal has two hands that differ"),
    "why no strong hands": phrase("no strong hand had a rival"),
    "why shown": phrase("the log has only the hands that were shown"),
    "why selected": phrase("the log seems to leave out weak hands"),
    "why no actions": phrase("it needs the actions, as in JSON Lines of saved games"),
    "why all seen": phrase("no decision turned on a hand that nobody had seen"),
    "why no company": phrase("no two named players met in {} games"),
    # Pairs
    "kind sharing": phrase("card sharing"),
    "kind dumping": phrase("chip dumping"),
    "kind soft_play": phrase("soft play"),
    "kind sandwich": phrase("sandwiching"),
    "found habit of two": phrase(
        "They {habit}: {observed} times in {trials} chances, where their own play at other times "
        "gives {expected}. In their {together} games together, other players lost {chips} chips "
        "to them."
    ),
    "found habit of one": phrase(
        "“{first}” {habit}: {observed} times in {trials} chances, where that player's own play at "
        "other times gives {expected}. In their {together} games together, “{first}” lost a net "
        "{chips} chips to “{second}”."
    ),
    "found review": phrase(
        "This is grounds for a review, and no proof. Give zjh replay the same files, and --game "
        "with one of: {}."
    ),
    "habit folds_when_behind": phrase("folded when the other held a better hand"),
    "habit folds_good_hands_when_behind": phrase(
        "folded a good hand when the other held a better one"
    ),
    "habit folds_good_hands_when_shown": phrase(
        "folded a good hand when the other had looked at a better one"
    ),
    "habit holds_back_when_behind": phrase(
        "only called or folded when the other held a better hand"
    ),
    "habit folds_to_a_strong_hand": phrase("folded when the other held a strong hand"),
    "habit stays_for_a_strong_hand": phrase(
        "stayed on a weak hand when the other held a strong one"
    ),
    "habit raises_for_a_strong_hand": phrase("raised when the other held a strong hand"),
    "habit folds_strong_hands_when_shown": phrase(
        "folded a strong hand when the other had looked at a better one"
    ),
    "habit bluffs_for_a_strong_hand": phrase(
        "raised on a weak hand when the other held a strong one"
    ),
    "habit stays": phrase("stayed in while the other was in"),
    "habit stays_when_weak": phrase("stayed on a weak hand while the other was in"),
    "habit raises": phrase("raised while the other was in"),
    "habit raises_when_weak": phrase("raised blind or on a weak hand while the other was in"),
    "habit raises_or_gives_up": phrase("raised or folded when only the two were left"),
    "habit gives_up": phrase("folded when only the two were left"),
    "habit gives_up_late": phrase("folded after the first round while the other was in"),
    "habit gives_up_good_hands": phrase("folded a good hand while the other was in"),
    "habit never_raises": phrase("did not raise while the other was in"),
    "habit never_attacks": phrase("only called or folded while the other was in"),
    "habit never_raises_alone": phrase("did not raise when only the two were left"),
    "habit never_attacks_alone": phrase("only called or folded when just the two were left"),
    "habit stops_betting_alone": phrase("folded or compared when only the two were left"),
    "habit challenges_others": phrase("passed over each other when choosing whom to compare with"),
    "habit raises_together": phrase("raised while the other and a third player were in"),
    "habit raises_weak_hands_together": phrase(
        "raised blind or on a weak hand while the other and a third player were in"
    ),
    "column kind": phrase("looks like"),
    "column games": phrase("games to review"),
    "column chips": phrase("chips"),
    # Who
    "who all": phrase("The whole log"),
    "who seat": phrase("Seat {}"),
    "who group": phrase("Group “{}”"),
    "who player": phrase("Player “{}”"),
    # Findings
    "found selected": phrase(
        "Only {seen} of the hands are high cards; fair is {fair}. Either the log leaves out hands "
        "that were folded unseen, or the deck is stacked for everyone. If it has only shown "
        "hands, audit it with the shown-only option."
    ),
    "found impossible": phrase("{0} of {1} could not have been dealt, or could not be read."),
    "found winners": phrase("In {0} of {1} the recorded winner did not hold the best hand."),
    "found mostly impossible": phrase(
        "So many suggest that the log was not read as it was meant, so check the reading options."
    ),
    "found folds unknown": phrase(
        "That is fair if the best hand folded, and this log can't tell a fold from a wrong "
        "winner: say who folded with {}."
    ),
    "found beaten by a fold": phrase(
        "In {}, a better hand that stayed in may have lost a comparison to one that folded later."
    ),
    "found payoffs": phrase(
        "In {0} of {1} the payoffs add up to more than zero, so chips came from nowhere."
    ),
    "found payoffs replayed": phrase(
        "In {0} of {1} the recorded payoffs differ from those of the replay."
    ),
    "found repeats": phrase(
        "The shuffle repeats itself: {observed} had the same cards as an earlier game; fair is "
        "{expected}. That accuses no player. If they are copies of a game, name its id with "
        "{option}."
    ),
    "found another deck": phrase(
        "No hand holds any of {}. That accuses no player. If the room plays with a shorter deck, "
        "name it with {}; otherwise those cards are missing from the deck."
    ),
    "found best_hand": phrase(
        "{who} held the best hand in {seen} of deals; fair is {fair}. That is {observed} of "
        "{trials} deals, against {expected}."
    ),
    "found meetings all": phrase(
        "Two hands of {subject} met {observed} times; fair is {expected}. That is {more} too often."
    ),
    "found meetings": phrase(
        "{who}, holding {subject}, met another {observed} times; fair is {expected}. That may be "
        "the winner of these match-ups or their victim."
    ),
    "found peeking": phrase(
        "{who} {subject} as if knowing cards that nobody had seen: they were ahead in {seen} of "
        "{trials} such decisions; fair is {fair}."
    ),
    "found at second hand": phrase(
        "This shows that somebody peeks, but it may be an opponent whose bets they answered."
    ),
    "found category": phrase(
        "{who} was dealt {subject} in {seen} of {trials} hands; fair is {fair}."
    ),
    "found card": phrase("{who} was dealt {subject} {observed} times; fair is {expected}."),
    "found uneven": phrase(
        "{who} was dealt some cards more often than others, beyond what luck does."
    ),
    "found even": phrase(
        "{who} was dealt all cards more evenly than luck does, as from a deck not reshuffled."
    ),
    # Subjects
    "only": phrase("only a {}"),
    "a category": phrase("a {}"),
    "rank": phrase("rank {}"),
    "card": phrase("card {}"),
    "spread": phrase("card spread"),
    "best_hand": phrase("best hand"),
    "fold": phrase("folded"),
    "call": phrase("called"),
    "raise": phrase("raised"),
    "compare": phrase("compared"),
    # Notes
    "note copies": phrase(
        "Deals repeat in this log, and each counts once. Copies left out: {}, in {}. A copy is a "
        "record that repeats whole, or that has the same cards as the one before it."
    ),
    "note face down": phrase(
        "Face down, and so not counted: {}. Whoever has more than a few such hands is not tested."
    ),
    "note small": phrase(
        "Under {} hands is too little data to clear a log, a seat or a player: only a gross bias "
        "would show. A flag is as sound on few hands as on many."
    ),
    "note every hand": phrase(
        "The statistical checks need every hand dealt. A log of shown hands only is biased, since "
        "weak hands fold unseen, and fails them however fair the deal: audit it with the "
        "shown-only option."
    ),
    "note positions": phrase(
        "A seat here is a place in the log. If the log sorts a deal's hands, as by putting the "
        "winner first, a flag on a seat means nothing: name the seat column."
    ),
    "note void": phrase("The hands of {} are counted, since they were dealt like any others."),
    "note unfinished": phrase("Left out: {}, since a running game may be saved many times."),
    # Tables
    "head best_hand": phrase("Best hand: deals in which it was theirs"),
    "head meetings": phrase("Meetings: hands beside a strong hand that were strong too"),
    "head peeking": phrase("Peeking: decisions at which cards that nobody had seen put them ahead"),
    "column who": phrase("who"),
    "column seat": phrase("seat"),
    "column player": phrase("player"),
    "column group": phrase("group"),
    "column hands": phrase("hands"),
    "column count": phrase("count"),
    "column of": phrase("of"),
    "column seen": phrase("seen"),
    "column fair": phrase("fair"),
    "column bar": phrase("fewer │ more "),
    "mark flagged": phrase("FLAGGED"),
    "mark clear": phrase("clear"),
    "mark too_little_data": phrase("too few hands"),
    "reading flag": phrase("a win or a loss for each hand"),
    "reading player": phrase("players' names"),
    "reading column": phrase("the names of hand columns"),
    "reading seat": phrase("seats"),
    "reading seat-from-1": phrase("seats counted from 1"),
    "reading amount": phrase("what each hand won or lost"),
    "wrong payoff sum": phrase("{}: {}: recorded {}, which adds up to {}"),
    "wrong payoff replay": phrase("{}: {}: recorded {}, but the replay gives {}"),
    "line": phrase("line {}"),
    "row": phrase("row {}"),
    "key p": phrase(
        "p is corrected for all {} tests and flagged at {} or less, so up to {} of fair logs are "
        "flagged."
    ),
    # The chart
    "chart flagged": phrase("Flagged, against a fair game"),
    "chart nearest": phrase("The most unusual, all within luck"),
    "chart key": phrase(
        "Figures in the grids are the count seen over the fair count. Red is more than fair, blue "
        "fewer, and a box marks a flag."
    ),
}
