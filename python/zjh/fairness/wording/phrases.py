"""Everything that a report says, in English and in Chinese."""

PHRASES = {
    # Things counted. The English takes an s for more than one.
    "deal": ("{} deal", "{} 局"),
    "hand": ("{} hand", "{} 手牌"),
    "file": ("{} file", "{} 个文件"),
    "seat": ("{} seat", "{} 个座位"),
    "player": ("{} player", "{} 名玩家"),
    "group": ("{} group", "{} 个分组"),
    "pair": ("{} pair", "{} 对玩家"),
    "impossible deal": ("{} impossible deal", "{} 局发牌有误"),
    "recorded winner": ("{} recorded winner", "{} 局赢家不符"),
    "wrong payoff": ("{} wrong payoff", "{} 局输赢金额有误"),
    "record": ("{} record", "{} 条记录"),
    "void game": ("{} void game", "{} 局解散的牌局"),
    "unfinished game": ("{} unfinished game", "{} 局未结束的牌局"),
    # Joints
    "comma": (", ", "、"),
    "semicolon": ("; ", "；"),
    "space": (" ", ""),
    "pair of": ("{}: {}", "{}：{}"),
    "reason": ("{} ({})", "{}（{}）"),
    # The verdict
    "flagged": ("Flagged: {}.", "发现异常：{}。"),
    "flagged as selected": (
        "Flagged: the log has far too few weak hands, so it can't be used to accuse anyone.",
        "发现异常：日志里的小牌少得太多，不能据此指认任何人。",
    ),
    "clear": ("Clear: nothing is flagged.", "未发现异常。"),
    "too_little_data": (
        "Too little data: nothing is flagged, but {} can't clear a log.",
        "数据太少：未发现异常，但 {}不足以说明没有问题。",
    ),
    "flagged frequencies": ("the frequencies of all hands", "全部手牌的频率"),
    "flagged meetings": ("how often strong hands meet", "冤家牌的次数"),
    "flagged peeking": ("decisions that follow unseen cards", "疑似透视"),
    "flagged repeats": ("a shuffle that repeats", "洗牌结果重复"),
    "checked": ("Checked: {}.", "已检查：{}。"),
    "not checked": ("Not checked: {}.", "未检查：{}。"),
    # What can be checked
    "about deals": ("that every deal is possible", "每局的牌是否可能"),
    "about winners": ("recorded winners", "记录的赢家"),
    "about payoffs": ("what was paid", "输赢金额"),
    "about repeats": ("that no deal comes again", "牌局是否重复"),
    "about seats": ("each seat", "各个座位"),
    "about frequencies": ("how often cards and categories come", "牌和牌型的频率"),
    "about best_hand": ("who gets the best hand", "谁拿到全场最大的牌"),
    "about meetings": ("how often strong hands meet", "冤家牌"),
    "about peeking": ("peeking at unseen cards", "透视（偷看暗牌）"),
    "about pairs": ("players who work together", "串通（打伙牌）"),
    "about players": ("each player", "各个玩家"),
    "about groups": ("each group", "各个分组"),
    "about ever": (
        "a predictable shuffle, or peeking at hands already looked at",
        "可预测的洗牌、偷看别人已看过的牌",
    ),
    "why ever": ("no audit of a log sees them", "日志审计查不出这些"),
    "why no winner column": ("no winner column was named", "未指定赢家列"),
    "why no winners": (
        "no deal has both a winner and two hands",
        "没有一局既有赢家又有两手牌",
    ),
    "why no payoff column": ("no payoff column was named", "未指定输赢金额列"),
    "why no payoffs": (
        "no deal is known to have every player's amount",
        "没有一局能确定含有每名玩家的金额",
    ),
    "why another deck": ("the log seems to come from another deck", "日志似乎用的是另一副牌"),
    "why unfit seat": (
        "the log seems to sort each deal's hands, as by putting the winner first",
        "日志似乎给每局的牌排过序，如赢家在前",
    ),
    "why unfit group": ("the groups seem to follow from the cards", "分组似乎是由牌决定的"),
    "why no names": ("no player column was named, or it is empty", "未指定玩家列，或该列为空"),
    "why no hands": ("the log has no hands", "日志里没有手牌"),
    "why no rivals": ("no deal has two hands that differ", "没有一局有两手大小不同的牌"),
    "why no strong hands": ("no strong hand had a rival", "没有带对手的大牌"),
    "why shown": ("the log has only the hands that were shown", "日志只有亮过的牌"),
    "why selected": ("the log seems to leave out weak hands", "日志似乎漏掉了小牌"),
    "why no actions": (
        "it needs the actions, as in JSON Lines of saved games",
        "需要下注记录，即每行一局的牌局存档",
    ),
    "why all seen": (
        "no decision turned on a hand that nobody had seen",
        "没有一次决定取决于无人看过的牌",
    ),
    "why no company": ("no two named players met in {} games", "没有两名具名玩家同桌达到 {} 局"),
    # Pairs
    "kind sharing": ("card sharing", "互通底牌"),
    "kind dumping": ("chip dumping", "故意输送筹码"),
    "kind soft_play": ("soft play", "互相放水"),
    "kind sandwich": ("sandwiching", "联手夹击"),
    "who pair": ("“{}” and “{}”", "“{}”与“{}”"),
    "found pair": (
        "Players {who} play in a way that looks like {kind}.",
        "玩家{who}的打法疑似{kind}。",
    ),
    "found habit of two": (
        "They {habit}: {observed} times in {trials} chances, where their own play at other times gives {expected}. In their {together} games together, other players lost {chips} chips to them.",
        "两人{habit}：{trials} 次机会中有 {observed} 次，按其平时的打法应约 {expected} 次。在同桌的 {together} 局中，其他玩家输给两人 {chips} 筹码。",
    ),
    "found habit of one": (
        "“{first}” {habit}: {observed} times in {trials} chances, where that player's own play at other times gives {expected}. In their {together} games together, “{first}” lost a net {chips} chips to “{second}”.",
        "“{first}”{habit}：{trials} 次机会中有 {observed} 次，按其平时的打法应约 {expected} 次。在同桌的 {together} 局中，“{first}”净输给“{second}” {chips} 筹码。",
    ),
    "found review": (
        "This is grounds for a review, and no proof. Give zjh replay the same files, and --game with one of: {}.",
        "这只是复查的理由，不是定论。请把同样的文件交给 zjh replay，并用 --game 查看这几局：{}。",
    ),
    "habit folds_when_behind": ("folded when the other held a better hand", "在对方的牌更大时弃牌"),
    "habit folds_good_hands_when_behind": (
        "folded a good hand when the other held a better one",
        "在对方的牌更大时弃掉好牌",
    ),
    "habit folds_good_hands_when_shown": (
        "folded a good hand when the other had looked at a better one",
        "在对方已看牌且牌更大时弃掉好牌",
    ),
    "habit holds_back_when_behind": (
        "only called or folded when the other held a better hand",
        "在对方的牌更大时只跟注或弃牌",
    ),
    "habit folds_to_a_strong_hand": (
        "folded when the other held a strong hand",
        "在对方持大牌时弃牌",
    ),
    "habit stays_for_a_strong_hand": (
        "stayed on a weak hand when the other held a strong one",
        "在对方持大牌时拿着小牌不弃",
    ),
    "habit raises_for_a_strong_hand": (
        "raised when the other held a strong hand",
        "在对方持大牌时加注",
    ),
    "habit stays": ("stayed in while the other was in", "在对方未出局时不弃牌"),
    "habit stays_when_weak": (
        "stayed on a weak hand while the other was in",
        "在对方未出局时拿着小牌不弃",
    ),
    "habit raises": ("raised while the other was in", "在对方未出局时加注"),
    "habit raises_when_weak": (
        "raised blind or on a weak hand while the other was in",
        "在对方未出局时闷牌或拿着小牌加注",
    ),
    "habit raises_or_gives_up": (
        "raised or folded when only the two were left",
        "在只剩两人时加注或弃牌",
    ),
    "habit gives_up": ("folded when only the two were left", "在只剩两人时弃牌"),
    "habit gives_up_late": (
        "folded after the first round while the other was in",
        "在对方未出局时于第一轮之后弃牌",
    ),
    "habit gives_up_good_hands": (
        "folded a good hand while the other was in",
        "在对方未出局时弃掉好牌",
    ),
    "habit never_raises": ("did not raise while the other was in", "在对方未出局时不加注"),
    "habit never_attacks": (
        "only called or folded while the other was in",
        "在对方未出局时只跟注或弃牌",
    ),
    "habit never_raises_alone": ("did not raise when only the two were left", "在只剩两人时不加注"),
    "habit never_attacks_alone": (
        "only called or folded when just the two were left",
        "在只剩两人时只跟注或弃牌",
    ),
    "habit stops_betting_alone": (
        "folded or compared when only the two were left",
        "在只剩两人时弃牌或比牌",
    ),
    "habit challenges_others": (
        "passed over each other when choosing whom to compare with",
        "比牌时避开对方而选别人",
    ),
    "habit raises_together": (
        "raised while the other and a third player were in",
        "在对方和第三人都未出局时加注",
    ),
    "habit raises_weak_hands_together": (
        "raised blind or on a weak hand while the other and a third player were in",
        "在对方和第三人都未出局时闷牌或拿着小牌加注",
    ),
    "head pairs": (
        "Pairs flagged: {0} of the {1} who met in {2} games or more",
        "串通：同桌至少 {2} 局的 {1} 对玩家中，{0} 对异常",
    ),
    "column kind": ("looks like", "疑似"),
    "column games": ("games to review", "待复查的牌局"),
    "column chips": ("chips", "筹码"),
    # Who
    "who all": ("The whole log", "整份日志"),
    "who seat": ("Seat {}", "{} 号座位"),
    "who column": ("Seat {} “{}”", "{} 号座位“{}”"),
    "who player": ("Player “{}”", "玩家“{}”"),
    "who group": ("Group “{}”", "分组“{}”"),
    "who anyone": ("A player", "有玩家"),
    # Findings
    "found selected": (
        "Only {seen} of the hands are high cards; fair is {fair}. Either the log leaves out hands "
        "that were folded unseen, or the deck is stacked for everyone. If it has only shown hands, "
        "audit it with the shown-only option.",
        "单张只占 {seen}，公平发牌应为 {fair}。"
        "要么日志漏掉了没亮就弃掉的牌，要么所有人的牌都被调大了。"
        "如果日志只有亮过的牌，请加 shown-only 选项重查。",
    ),
    "found impossible": (
        "{} of {} could not have been dealt, or could not be read.",
        "{1}中有 {0} 局不可能发出，或无法读取。",
    ),
    "found winners": (
        "In {} of {} the recorded winner did not hold the best hand.",
        "{1}中有 {0} 局记录的赢家并非牌最大的人。",
    ),
    "found a joker": (
        "If the room plays with jokers, name its deck with {}.",
        "如果房间用大小王，请用 {} 指定牌组。",
    ),
    "found mostly impossible": (
        "So many suggest that the log was not read as it was meant, so check the reading options.",
        "数量如此之多，多半是日志没有按原意读取，请检查读取选项。",
    ),
    "found folds unknown": (
        "That is fair if the best hand folded, and this log can't tell a fold from a wrong winner: "
        "say who folded with {}.",
        "如果最大的牌弃了，这是正常的，而这份日志分不清弃牌和判错：请用 {} 指明谁弃了牌。",
    ),
    "found beaten by a fold": (
        "In {}, a better hand that stayed in may have lost a comparison to one that folded later.",
        "有 {}，没弃的更大的牌可能是比牌输给了后来弃牌的人。",
    ),
    "found payoffs": (
        "In {} of {} the payoffs add up to more than zero, so chips came from nowhere.",
        "{1}中有 {0} 局的输赢金额之和大于零，凭空多出了筹码。",
    ),
    "found payoffs replayed": (
        "In {} of {} the recorded payoffs differ from those of the replay.",
        "{1}中有 {0} 局记录的输赢金额与重放结果不符。",
    ),
    "found repeats": (
        "The shuffle repeats itself: {observed} had the same cards as an earlier game; fair is "
        "{expected}. That accuses no player. If they are copies of a game, name its id with "
        "{option}.",
        "洗牌结果有重复：{observed}的牌与之前的另一局相同，公平洗牌应约 {expected} 局。"
        "这不指认任何玩家。如果它们只是同一局的副本，请用 {option} 指定局号列。",
    ),
    "found another deck": (
        "No hand holds any of {}. That accuses no player. If the room plays with a shorter deck, "
        "name it with {}; otherwise those cards are missing from the deck.",
        "没有一手牌含有 {}。这不指认任何玩家。"
        "如果房间用的是短牌，请用 {} 指定；否则就是牌组缺了这些牌。",
    ),
    "option": ("--{} (in Python, {}=)", "--{}（Python 中为 {}=）"),
    "found best_hand": (
        "{who} held the best hand in {seen} of deals; fair is {fair}. That is {observed} of "
        "{trials} deals, against {expected}.",
        "{who}在 {seen} 的牌局中拿到全场最大的牌，公平发牌应为 {fair}。"
        "{trials} 局中有 {observed} 局，应约 {expected} 局。",
    ),
    "found meetings all": (
        "Two hands of {subject} met {observed} times; fair is {expected}. "
        "That is {more} too often.",
        "两手{subject}的牌相遇（冤家牌）{observed} 次，公平发牌应约 {expected} 次，多了 {more}。",
    ),
    "found meetings": (
        "{who}, holding {subject}, met another {observed} times; fair is {expected}. That may be "
        "the winner of these match-ups or their victim.",
        "{who}拿到{subject}时，撞上同级大牌 {observed} 次，公平发牌应约 {expected} 次。"
        "既可能是得利的一方，也可能是受害的一方。",
    ),
    "found peeking": (
        "{who} {subject} as if knowing cards that nobody had seen: they were ahead in {seen} of "
        "{trials} such decisions; fair is {fair}.",
        "{who}{subject}时像是知道那些没人看过的牌："
        "{trials} 次{subject}中，牌其实最大的占 {seen}，不知情者应为 {fair}。",
    ),
    "found at second hand": (
        "This shows that somebody peeks, but it may be an opponent whose bets they answered.",
        "这说明有人透视，但透视的也可能是对手，而此人只是在应对对手的下注。",
    ),
    "found with crooked deal": (
        "The deal itself is flagged, which could also explain it.",
        "发牌本身也有异常，这也可能是原因。",
    ),
    "found category": (
        "{who} was dealt {subject} in {seen} of {trials} hands; fair is {fair}.",
        "{who}的 {trials} 手牌中，{subject}占 {seen}，公平发牌应为 {fair}。",
    ),
    "found card": (
        "{who} was dealt {subject} {observed} times; fair is {expected}.",
        "{who}拿到{subject} 共 {observed} 次，公平发牌应约 {expected} 次。",
    ),
    "found uneven": (
        "{who} was dealt some cards more often than others, beyond what luck does.",
        "{who}拿到各张牌的次数相差太大，运气解释不了。",
    ),
    "found even": (
        "{who} was dealt all cards more evenly than luck does, as from a deck not reshuffled.",
        "{who}拿到各张牌的次数过于均匀，像是没有每局重新洗牌。",
    ),
    "found to their cost": ("That is to their cost.", "这对其不利。"),
    "luck": (
        "Luck does that in at most 1 fair log in {}.",
        "单凭运气，每 {} 份公平日志中至多 1 份会这样。",
    ),
    "more findings": ("... and {} more, listed below.", "……另有 {} 项，见下文。"),
    # Subjects
    "or better": ("a {} or better", "{}及以上"),
    "only": ("only a {}", "{}"),
    "a category": ("a {}", "{}"),
    "rank": ("rank {}", "点数 {}"),
    "card": ("card {}", "牌 {}"),
    "spread": ("card spread", "各牌均匀度"),
    "best_hand": ("best hand", "全场最大"),
    "meeting": ("{} meets another", "{}相遇"),
    "fold": ("folded", "弃牌"),
    "call": ("called", "跟注"),
    "raise": ("raised", "加注"),
    "compare": ("compared", "比牌"),
    "ahead": ("{} while ahead", "{}时领先"),
    # Notes
    "note": ("Note: {}", "注：{}"),
    "note copies": (
        "Deals repeat in this log, and each counts once. Copies left out: {}, in {}. A copy is a "
        "record that repeats whole, or that has the same cards as the one before it.",
        "日志里有重复的牌局，每局只计一次。未计入的副本：{}，共 {}。"
        "副本是指整条重复的记录，或与上一条记录的牌相同的记录。",
    ),
    "note face down": (
        "Face down, and so not counted: {}. Whoever has more than a few such hands is not tested.",
        "未亮的牌没有计入：{}。未亮的牌较多者不作检验。",
    ),
    "note no winner": (
        "No winner was checked: no deal has both a winner and two hands.",
        "没有核对任何赢家：没有一局既有赢家又有两手牌。",
    ),
    "note shown": (
        "Frequencies were not tested: a log of shown hands only is biased.",
        "未检验频率：只有亮过的牌的日志本身就有偏差。",
    ),
    "note small": (
        "Under {} hands is too little data to clear a log, a seat or a player: only a gross bias "
        "would show. A flag is as sound on few hands as on many.",
        "不足 {} 手牌时，不能认定日志、座位或玩家没有问题，只有很大的偏差才查得出。"
        "已标出的异常，不论牌多牌少都同样可信。",
    ),
    "note every hand": (
        "The statistical checks need every hand dealt. A log of shown hands only is biased, since "
        "weak hands fold unseen, and fails them however fair the deal: audit it with the "
        "shown-only option.",
        "统计检验需要发出的每一手牌。小牌常常没亮就弃了，所以只有亮过的牌的日志本身就有偏差，"
        "发牌再公平也通不过；这种日志请加 shown-only 选项。",
    ),
    "note positions": (
        "A seat here is a place in the log. If the log sorts a deal's hands, as by putting the "
        "winner first, a flag on a seat means nothing: name the seat column.",
        "这里的座位是手牌在日志中的位置。如果日志给每局的牌排过序（如赢家在前），座位的异常没有意义，"
        "请指定座位列。",
    ),
    "note void": (
        "The hands of {} are counted, since they were dealt like any others.",
        "{}同样发过牌，其手牌已计入。",
    ),
    "note unfinished": (
        "Left out: {}, since a running game may be saved many times.",
        "{}未计入，因为进行中的牌局可能被多次存档。",
    ),
    # Tables
    "head impossible": ("Impossible or unreadable deals: {}", "不可能或无法读取的牌局：{}"),
    "head winners": (
        "Recorded winners that differ from the showdown: {} of {}",
        "记录的赢家与比牌结果不符：{1} 局中有 {0} 局",
    ),
    "head payoffs": ("Deals whose payoffs are wrong: {} of {}", "输赢金额有误：{1} 局中有 {0} 局"),
    "head repeats": (
        "Deals with the same cards as an earlier game: {}",
        "与之前某局的牌相同：{} 局",
    ),
    "head best_hand": ("Best hand: deals in which it was theirs", "全场最大的牌：拿到的局数"),
    "head meetings": (
        "Meetings: hands beside a strong hand that were strong too",
        "冤家牌：与大牌同局的其他手牌中，同样是大牌的",
    ),
    "head peeking": (
        "Peeking: decisions at which cards that nobody had seen put them ahead",
        "透视：做决定时，算上无人看过的牌实际领先的次数",
    ),
    "head overall": (
        "All hands: each category, then the most unusual rank and card",
        "全部手牌：各牌型，以及最反常的点数和单张牌",
    ),
    "head by": ("By {}: {} flagged of {}", "按{0}：{2} 个中 {1} 个异常"),
    "head each": (
        "{}, for cards and categories; each with its most unusual count",
        "{}（仅看牌和牌型），各列出最反常的一项",
    ),
    "head shown": ("{}, the {} most unusual shown", "{}，列出最反常的 {} 个"),
    "rates shown": (
        "Shown are those flagged, or else the most unusual, of {}.",
        "在 {}中，列出异常者；没有异常则列出最反常的一个。",
    ),
    "column who": ("who", "对象"),
    "column seat": ("seat", "座位"),
    "column player": ("player", "玩家"),
    "column group": ("group", "分组"),
    "column hands": ("hands", "手数"),
    "column count": ("count", "项目"),
    "column of": ("of", "总数"),
    "column seen": ("seen", "实际"),
    "column fair": ("fair", "应有"),
    "column bar": ("fewer │ more ", " 偏少 │ 偏多 "),
    "mark flagged": ("FLAGGED", "异常"),
    "mark above": ("see above", "见上文"),
    "mark clear": ("clear", "正常"),
    "mark too_little_data": ("too few hands", "手数不足"),
    "read as": ("Column {} was read as {}.", "{} 列按“{}”读取。"),
    "read as well": (" and as ", "”和“"),
    "reading flag": ("a win or a loss for each hand", "每手牌的输赢"),
    "reading player": ("players' names", "玩家名字"),
    "reading column": ("the names of hand columns", "手牌列的列名"),
    "reading seat": ("seats", "座位"),
    "reading seat-from-1": ("seats counted from 1", "从 1 数起的座位"),
    "reading amount": ("what each hand won or lost", "每手牌的输赢金额"),
    "winners unchecked": (
        "Not checked: {} with a lone hand, no winner, or a winner that the cards can't settle.",
        "未核对：{}只有一手牌、没有赢家，或无法凭牌面判定赢家。",
    ),
    "payoffs unchecked": (
        "Not checked: {} that may lack an amount.",
        "未核对：{}的金额可能不全。",
    ),
    "wrong payoff sum": ("{}: {}: recorded {}, which adds up to {}", "{}：{}：记录为 {}，合计 {}"),
    "wrong payoff replay": (
        "{}: {}: recorded {}, but the replay gives {}",
        "{}：{}：记录为 {}，重放结果却是 {}",
    ),
    "line": ("line {}", "第 {} 行"),
    "row": ("row {}", "第 {} 行"),
    "wrong winner": (
        "{}: {}: recorded {}, but the showdown gives {} ({})",
        "{}：{}：记录为 {}，比牌结果却是 {}（{}）",
    ),
    "more": ("... and {} more; a higher limit shows more", "……另有 {} 项；调高 limit 可列出更多"),
    "key bars": ("A block of a bar is one standard deviation.", "条形每格为一个标准差。"),
    "key p": (
        "p is corrected for all {} tests and flagged at {} or less, so up to {} of fair logs are "
        "flagged.",
        "p 已按全部 {} 项检验校正，不大于 {} 即为异常，所以公平的日志至多有 {} 被误报。",
    ),
    # The chart
    "chart flagged": ("Flagged, against a fair game", "异常项与公平牌局的对比"),
    "chart nearest": (
        "The most unusual, all within luck",
        "最反常的几项，都在运气范围之内",
    ),
    "chart figures": ("{}; fair is {}", "{}，应为 {}"),
    "chart categories": ("All hands: categories", "全部手牌：牌型"),
    "chart cards": ("All hands: cards", "全部手牌：各张牌"),
    "chart spread": ("; their spread has p {}", "；均匀度的 p 值 {}"),
    "chart spread flagged": (", flagged", "，异常"),
    "chart more": ("... and {} more, in the text report.", "……另有 {} 项，见文字报告。"),
    "chart frequencies": ("cards and categories only", "仅看牌和牌型的频率"),
    "chart joker": ("joker", "王"),
    "chart any": ("any", "合计"),
    "chart rank": ("oddest rank", "最反常的点数"),
    "chart card": ("oddest card", "最反常的牌"),
    "chart sd": ("standard deviations", "标准差"),
    "chart key": (
        "Figures in the grids are the count seen over the fair count. Red is more than fair, blue "
        "fewer, and a box marks a flag.",
        "格中数字是实际次数与应有次数之比。红色偏多，蓝色偏少，黑框为异常。",
    ),
}
