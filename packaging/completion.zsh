#compdef musaport
# Takes each command's options from --help.
if ((CURRENT == 2)); then
  compadd -- translate check explain header verify run toolkit sdk selftest --help --version
elif [[ $PREFIX == -* ]]; then
  compadd -- ${(f)"$($words[1] $words[2] --help 2>/dev/null | sed -nE 's/^ +(-[a-zA-Z], )?(--[a-z-]+).*/\2/p')"}
else
  _files
fi
