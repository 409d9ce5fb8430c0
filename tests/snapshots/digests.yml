# Rewrite with: pytest tests/unit/test_snapshots.py --rewrite-snapshots
plain apt: {container: d169eccf138a4765, image: 'railup/node:38df4c2950a3'}
plain dnf: {container: d169eccf138a4765, image: 'railup/node:38df4c2950a3'}
softroce apt: {container: b32f2af93947d944, image: 'railup/node:38df4c2950a3'}
softroce dnf: {container: b32f2af93947d944, image: 'railup/node:38df4c2950a3'}
intel apt: {container: b32f2af93947d944, image: 'railup/node:38df4c2950a3'}
intel dnf: {container: b32f2af93947d944, image: 'railup/node:38df4c2950a3'}
nvidia-mellanox apt: {container: b19c16139f9c9453, image: 'railup/node:ab8b5992d03b'}
nvidia-mellanox dnf: {container: b19c16139f9c9453, image: 'railup/node:ab8b5992d03b'}
nvidia-doca apt: {container: 000dedeace361789, image: 'railup/node:268098cf8c1e'}
nvidia-doca dnf: {container: 000dedeace361789, image: 'railup/node:268098cf8c1e'}
nvidia-mlnx-ofed apt: {container: cf8fd79b556a3216, image: 'railup/node:24ed99e76214'}
nvidia-mlnx-ofed dnf: {container: cf8fd79b556a3216, image: 'railup/node:24ed99e76214'}
nvidia-efa apt: {container: 05cc33723fdd3621, image: 'railup/node:2a0f733b1a7b'}
nvidia-efa dnf: {container: 05cc33723fdd3621, image: 'railup/node:2a0f733b1a7b'}
amd-mellanox apt: {container: e214b18a55569bfa, image: 'railup/node:bccb65b1abf4'}
amd-mellanox dnf: {container: e214b18a55569bfa, image: 'railup/node:bccb65b1abf4'}
amd-broadcom apt: {container: 607d7bbb7889efae, image: 'railup/node:55245eb59622'}
amd-broadcom dnf: {container: 607d7bbb7889efae, image: 'railup/node:55245eb59622'}
amd-ainic apt: {container: c8ea0dfdfb668907, image: 'railup/node:baab6c5dc932'}
amd-ainic dnf: {container: c8ea0dfdfb668907, image: 'railup/node:baab6c5dc932'}
amd-mango apt: {container: f42fed7a76345503, image: 'railup/node:a89dc32be535'}
amd-mango dnf: {container: f42fed7a76345503, image: 'railup/node:a89dc32be535'}
stages none inbox: {container: d169eccf138a4765, image: 'railup/node:38df4c2950a3'}
stages none mlnx-ofed: {container: 27484127f3d43c4d, image: 'railup/node:90020aa60952'}
stages none doca: {container: 34af7273b20b1ffa, image: 'railup/node:dbb593433e90'}
stages none broadcom: {container: 3dd6f57647feaf0f, image: 'railup/node:bc6b8a0800e6'}
stages none ainic: {container: 62fc7345b8fefc4f, image: 'railup/node:7bfd19e27f9a'}
stages none mango: {container: 71f991aab1ee699b, image: 'railup/node:38e1d2bb1224'}
stages none efa: {container: 5d8d8d61c68681c0, image: 'railup/node:9e24e6d92df6'}
stages cuda inbox: {container: b19c16139f9c9453, image: 'railup/node:ab8b5992d03b'}
stages cuda mlnx-ofed: {container: 5b5875f73afe4ac9, image: 'railup/node:b53b88f24787'}
stages cuda doca: {container: 0e2bbd13ef372513, image: 'railup/node:adf1025633e7'}
stages cuda broadcom: {container: 6700ec14e335bade, image: 'railup/node:72647e909103'}
stages cuda ainic: {container: 4a2953c514cedc7b, image: 'railup/node:67ebc3d0f68b'}
stages cuda mango: {container: 610c1b8ace35bf38, image: 'railup/node:7b13f0ae47b7'}
stages cuda efa: {container: 05cc33723fdd3621, image: 'railup/node:2a0f733b1a7b'}
stages rocm inbox: {container: e214b18a55569bfa, image: 'railup/node:bccb65b1abf4'}
stages rocm mlnx-ofed: {container: a638f5f7a3198b1b, image: 'railup/node:db06c864fd62'}
stages rocm doca: {container: 2dedebaee4fa79ca, image: 'railup/node:2530a939d392'}
stages rocm broadcom: {container: f0cf438f91a794c9, image: 'railup/node:8c8fed435740'}
stages rocm ainic: {container: f660c5bb9a1b8d12, image: 'railup/node:fd91942c8e4f'}
stages rocm mango: {container: 1e8f0dd303c056af, image: 'railup/node:1aca81006ef8'}
stages rocm efa: {container: 1c071a5e7a9dc610, image: 'railup/node:d5e503c03b28'}
