# A UGI engine that knows one move, a1-c1. Run as: sh stand_in.sh NAME [FAULT [TURN]]
# It commits FAULT at its TURNth `go`, counted over all its processes. With no TURN it does so every time.
name=$1 fault=$2 turn=$3
echo $$ >> pids
echo start >> "$name.log"

hang() {
    sleep 600 &
    echo $! >> pids
    : > hanging
    wait
}

go() {
    if [ -n "$turn" ] && [ "$(grep -c '^go' "$name.log")" != "$turn" ]; then
        echo bestmove a1-c1
        return
    fi
    case $fault in
        crash) echo 'out of cheese' >&2; exit 3 ;;
        abandon) sleep 600 & echo $! >> pids; echo 'out of cheese' >&2; exit 3 ;;
        leave) sleep 600 & echo $! >> pids; exit ;;
        wait) : > hanging; until [ -f released ]; do sleep 0.01; done; echo bestmove a1-c1 ;;
        vanish) rm shell; exit ;;
        hang) hang ;;
        flood) yes 'info depth 1' ;;
        endless-line) yes | tr -d '\n' ;;
        illegal) echo bestmove c1-a1 ;;
        nonsense) printf 'bestmove \033[2Jpass\n' ;;
        chatter)
            yes noise | head -n 50000 >&2
            printf 'hello\n\n\377\ninfo depth 1\n bestmove\tA1xC1 ponder a1\r\n' ;;
        *) echo bestmove a1-c1 ;;
    esac
}

while read -r line; do
    printf '%s\n' "$line" >> "$name.log"
    case $line in
        ugi)
            [ "$fault" = mute ] && hang
            [ -f declarations ] && cat declarations
            echo 'option name Hash type spin default 16 min 1 max 1024'
            echo 'option name Play Style type combo default very bold var very bold var meek'
            echo 'option name Book type string default'
            echo ugiok ;;
        'setoption name Book'*) printf 'info string no such book\342\200\256\n' ;;
        isready) echo readyok ;;
        go*) go ;;
        quit) [ "$fault" = linger ] && hang; exit ;;
    esac
done
