package main

// museum returns the game's levels, in order.
func museum() []level {
	return []level{{
		name: "The Gallery", hint: "Take every gem, then leave. Keep out of the torchlight; plants hide you.",
		posts: []post{{"Ada", "abcd"}, {"Boris", "fge"}},
		rows: plan(`
######################################
#      #                    #        #
# @    #  a              b  #     $  #
#   *  #     ==      ==     #        #
#            ==  $   ==         e    #
#     %                              #
###  ###  d              c  #%      %#
#      #%                  %####  ####
#      ######  ######  ######        #
#%                                   #
#    f                          g    #
#                  %                %#
######  ########  ########  ##########
#            *#      #%              #
#  $      %   #  *   #           %  >#
######################################`),
	}, {
		name: "The Archive", hint: "Space throws a coin to the mark. Guards who hear it leave their rounds.",
		posts: []post{{"Cleo", "abcd"}, {"Dmitri", "efgh"}, {"Edith", "i"}},
		rows: plan(`
######################################
#>  #%                      %#      $#
#   #  a                  b  #       #
#       ####  ######  ####   #   i   #
#   #   #$        %      #   #       #
#####   ####  ######  ####   #       #
#%     d                  c  ###   ###
#                                   %#
#  ##  ####  ####==####  ####        #
#  ##  #%                  %#  ==    #
#  ##  #  e              f  #  ==  * #
#            ###    ###              #
####   #     #$      *#     ####  ####
#      #     ##########     #%       #
#@ *  %#  h              g  #      $ #
######################################`),
	}, {
		name: "The Vault", hint: "Shift runs: faster than any guard, but they hear it. A shout brings help.",
		posts: []post{{"Farid", "abcd"}, {"Greta", "cdab"}, {"Hugo", "ef"}, {"Ines", "gh"}, {"Jun", "ijkl"}},
		rows: plan(`
######################################
#@ * #%           %            %#  $ #
#    #  a                    b  #    #
#         ########  ########      g  #
#%   #    #%              %#         #
###  #    #  i          j  #    #   %#
#    #%   #     ==  ==     #   %#    #
# e  #          = $$ =     =    ##  ##
#    #    #     ======     =    #    #
#   %#    #  l          k  #    #%   #
#         #%              %#    #    #
#    #    ########  ########         #
# f  #  d                    c    h  #
#    #%            %           %#    #
#$  *#######  ##########  #######*  >#
######################################`),
	}}
}
