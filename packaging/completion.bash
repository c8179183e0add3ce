# shellcheck shell=bash
# Bash completion for musaport. It takes each command's options from --help.
_musaport() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices=
  case ${COMP_WORDS[COMP_CWORD - 1]} in
  --target | --as) choices='mp_21 mp_22 mp_31 mp_32' ;;
  --like) choices='auto sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_89 sm_90 sm_90a sm_100 sm_100a sm_103 sm_103a sm_110 sm_110a sm_120 sm_120a' ;;
  --fail-on) choices='note warning error never' ;;
  -d | --direction) choices='c2m m2c' ;;
  -l | --log-level) choices='DEBUG INFO WARNING ERROR CRITICAL' ;;
  --format) [[ $command == verify && $COMP_LINE != *--sdk* ]] && choices='text json' || choices='text json sarif html markdown' ;;
  *)
    if ((COMP_CWORD == 1)); then
      choices='translate check explain header verify run toolkit sdk selftest --help --version'
    elif [[ $word == -* ]]; then
      choices=$("${COMP_WORDS[0]}" "$command" --help 2>/dev/null | sed -nE 's/^ +(-[a-zA-Z], )?(--[a-z-]+).*/\2/p')
    fi
    ;;
  esac
  # shellcheck disable=SC2207 # No choice holds a blank.
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _musaport musaport
