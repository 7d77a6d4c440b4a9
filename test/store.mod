!mod$ v1 sum:5dc37449df4f12d5
module store
integer(8),allocatable::values(:)
end
